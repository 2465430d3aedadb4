// Package playtest holds the rules that every demo built on package play must keep.
package playtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/scenario"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// Scenes plays the step's scenes, and checks that their pages are true.
func Scenes(t *testing.T, step play.Step) []trace.Scene {
	t.Helper()
	w := watch(step)
	rec, err := w.step.Record()
	check.OK(t, err)
	for _, scene := range rec.Scenes {
		w.check(t, scene)
	}
	return rec.Scenes
}

// Play plays a script, and checks that its page is true.
func Play(t *testing.T, step play.Step, text string) trace.Scene {
	t.Helper()
	script, err := scenario.Read(strings.NewReader(text))
	check.OK(t, err)
	w := watch(step)
	rec, err := w.step.Play(script)
	check.OK(t, err)
	w.check(t, rec.Scenes[0])
	return rec.Scenes[0]
}

// Random plays seeded scripts. Every version's pages must be true, and the last
// version must show no fault. Each form is a kind of line to use beside add, run
// and stall, with NAME and TIME for what varies, as in "in NAME: cancel NAME".
func Random(t *testing.T, step play.Step, forms ...string) {
	t.Helper()
	forms = append(forms, "add NAME TIME", "add NAME every TIME", "run TIME", "run TIME", "stall TIME",
		"in NAME: stall TIME", "in NAME run 1: add NAME TIME")
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 0))
		last := len(step.Versions) - 1
		text := fmt.Sprintf("use %s %s\n", step.Versions[rng.IntN(max(last, 1))].Key, step.Versions[last].Key)
		text += "add A TIME\nadd B TIME\nadd C every TIME\n"
		for range 8 {
			text += forms[rng.IntN(len(forms))] + "\n"
		}
		text += "run 30ms\n"
		for strings.Contains(text, "NAME") || strings.Contains(text, "TIME") {
			text = strings.Replace(text, "NAME", string(rune('A'+rng.IntN(3))), 1)
			text = strings.Replace(text, "TIME", fmt.Sprint(5+5*rng.IntN(4), "ms"), 1)
		}
		if scene := Play(t, step, text); len(scene.Run.Faults()) > 0 {
			t.Fatalf("the real code is said to be at fault in:\n%s\n%s", text, scene)
		}
	}
}

// Moves are the forms of line, for Random, that cancel, refresh and reset.
var Moves = []string{
	"cancel NAME", "refresh NAME", "reset NAME TIME", "reset NAME TIME from start",
	"in NAME: cancel NAME", "in NAME: refresh NAME", "in NAME run 1: reset NAME TIME", "in NAME run 1: reset NAME TIME from start",
}

// Real returns the step with its last version alone.
func Real(step play.Step) play.Step {
	step.Versions = step.Versions[len(step.Versions)-1:]
	return step
}

// Changes returns each moment's event, and the boxes that it changed.
func Changes(run *trace.Run) []string {
	var lines []string
	before := run.Start
	for _, m := range run.Moments {
		line := m.Event() + ":"
		for i, box := range m.Boxes {
			if !box.Same(before[i]) {
				line += " " + box.String()
			}
		}
		lines, before = append(lines, line), m.Boxes
	}
	return lines
}

// A stretch is some time that passed, and what the queue held all through it.
type stretch struct {
	from, to time.Duration
	boxes    []trace.Box
}

// A watcher looks at each queue by itself, whenever the clock is about to move.
type watcher struct {
	step play.Step
	runs []*[]stretch // in the order of playing
}

func watch(step play.Step) *watcher {
	w := &watcher{step: step}
	w.step.Versions = slices.Clone(step.Versions)
	for i, v := range step.Versions {
		w.step.Versions[i].New = func(p *play.Player) play.Queue {
			q, seen := v.New(p), new([]stretch)
			w.runs = append(w.runs, seen)
			advance, now := q.Advance, time.Duration(0)
			q.Advance = func(d time.Duration) {
				*seen = append(*seen, stretch{now, now + d, q.Boxes()})
				now += d
				advance(d)
			}
			return q
		}
	}
	return w
}

// check holds the next scene to what was seen: while a run has no event, its
// page must show what its queue really held.
func (w *watcher) check(t *testing.T, scene trace.Scene) {
	t.Helper()
	stops := scene.Stops()
	for i, side := range scene.Sides() {
		for _, s := range *w.runs[0] {
			// The view that stays up while this stretch passes.
			shown := stops[0][i]
			for _, stop := range stops {
				if v := stop[i]; v.At <= s.from || v.At < s.to {
					shown = v
				}
			}
			if shown.Boxes == nil || s.from == s.to || shown.Moment != nil && shown.Moment.Kind == trace.Stop {
				continue
			}
			for _, box := range s.boxes {
				if !slices.ContainsFunc(shown.Boxes, func(b trace.Box) bool { return b.String() == box.String() }) {
					t.Fatalf("%s: from %v to %v the queue has %v, but the page shows %v, in:\n%s\n%s",
						side.Heading(), s.from, s.to, box, shown.Boxes, scene.Script, scene)
				}
			}
		}
		w.runs = w.runs[1:]
	}
}
