// Package model tests an answer against a model: a version so simple that it is
// plainly right. Examples show what a rule means, and a model checks it on
// inputs that nobody thought of. The inputs are seeded, so they are the same
// every time.
package model

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// Year is for the far ends of ranges. A time.Duration holds 292.
const Year = 365 * 24 * time.Hour

// maxSteps is the length of the longest run.
const maxSteps = 30

// With these, the runs side by side take about as long as the runs alone.
const (
	repeatEvery    = 4 // runs
	interruptEvery = 6 // lines of the story, on average
)

// A Run is one sequence of random steps.
type Run struct {
	*rand.Rand
	Steps int // how many to take

	story     []string
	meanwhile func() // if set, called before each line of the story
}

// newRun returns run i of so many.
func newRun(i, runs int) *Run {
	return &Run{Rand: rand.New(rand.NewPCG(1, uint64(i))), Steps: 1 + i*maxSteps/runs}
}

// Check calls scenario for so many runs. The short ones come first, so that a
// failure is easy to follow, and a failure shows what its run Did.
func Check(t testing.TB, runs int, scenario func(*Run)) {
	t.Helper()
	for i := range runs {
		newRun(i, runs).play(t, "What led to it", scenario)
	}
}

// CheckSideBySide is Check for an answer of which a program may have several, as
// rule says. It then repeats some of the runs, and where one says what it Did,
// sometimes plays the whole of another. Each has passed alone, so a failure now
// shows that they share something. The scenario must keep its own state inside it.
func CheckSideBySide(t testing.TB, runs int, rule string, scenario func(*Run)) {
	t.Helper()
	Check(t, runs, scenario)
	heading := rule + ": this passed alone, and fails beside another. Do they share a package variable?\nWhat led to it"
	for i := 0; i < runs; i += repeatEvery {
		r := newRun(i, runs)
		others := rand.New(rand.NewPCG(2, uint64(i)))
		r.meanwhile = func() {
			if others.IntN(interruptEvery) == 0 {
				r.story = append(r.story, "(another one is made and used)")
				scenario(newRun(others.IntN(runs), runs))
			}
		}
		r.play(t, heading, scenario)
	}
}

// play calls scenario, and tells the story under heading if it does not return.
func (r *Run) play(t testing.TB, heading string, scenario func(*Run)) {
	t.Helper()
	defer func() {
		if r.story != nil {
			_, _ = fmt.Fprintf(t.Output(), "%s:\n    %s\n", heading, strings.Join(r.story, "\n    "))
		}
	}()
	scenario(r)
	r.story = nil
}

// Did adds a line to the story of the run.
func (r *Run) Did(format string, args ...any) {
	if r.meanwhile != nil {
		r.meanwhile()
	}
	r.story = append(r.story, fmt.Sprintf(format, args...))
}

// Mix takes the run's steps, choosing each from steps.
func (r *Run) Mix(steps ...func()) {
	for range r.Steps {
		OneOf(r, steps...)()
	}
}

// Sometimes is Mix for a callback: it takes no step, or one, or now and then more.
func (r *Run) Sometimes(steps ...func()) {
	for r.IntN(5) < 2 {
		OneOf(r, steps...)()
	}
}

// OneOf returns one of choices.
func OneOf[T any](r *Run, choices ...T) T { return choices[r.IntN(len(choices))] }

// Between returns a number from lo to hi, both included. Bugs live at the ends
// of a range, so it picks an end and then a distance from it, and a distance of
// two digits is as likely as one of twelve.
func Between[T ~int | ~int64](r *Run, lo, hi T) T {
	span := uint64(hi) - uint64(lo)
	distance := T(min(r.Uint64()>>(64-r.IntN(bits.Len64(span)+1)), span))
	return OneOf(r, lo+distance, lo+distance, hi-distance)
}

// Micros is Between for a whole number of microseconds, which is as fine as the
// steps' timestamps go.
func Micros(r *Run, lo, hi time.Duration) time.Duration {
	return Between(r, lo/time.Microsecond, hi/time.Microsecond) * time.Microsecond
}

// Times returns a multiple of unit, from lo to hi times. With few to choose
// from, ties are common.
func (r *Run) Times(lo, hi int, unit time.Duration) time.Duration {
	return time.Duration(lo+r.IntN(hi-lo+1)) * unit
}
