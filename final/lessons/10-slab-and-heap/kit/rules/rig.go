// Package rules holds the rules that every set of timers keeps, from lesson 10's
// queue to the finished library. They are written once, here, and each of those
// runs them through its public calls.
//
// Check runs each rule in a testing/synctest bubble. There the real clock stands
// still until the test sleeps, and a sleep of a year takes no time.
package rules

import (
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/guard"
)

const ms = time.Millisecond

// An Instant is step 01's Timestamp, or the library's.
type Instant[T any] interface {
	Add(time.Duration) T
	Sub(T) time.Duration
}

// Timers is the calls that the rules are about.
type Timers[ID comparable, T any] interface {
	RunAt(when T, fn func()) ID
	RunAfter(d time.Duration, fn func()) ID
	RunEvery(d time.Duration, fn func()) ID
	Cancel(id ID) bool
	Refresh(id ID) bool
	Reset(id ID, d time.Duration) bool
	ResetAt(id ID, when T) bool
	Deadline(id ID) (T, bool)
	Len() int
}

// A Subject is an empty set of timers on the real clock, and the means to drive it.
type Subject[ID comparable, T Instant[T]] struct {
	Timers[ID, T]

	Now  func() T
	Pass func() // runs what is due, on the calling goroutine

	// Sleep returns how long a driver may sleep, or false if it may for ever.
	// It is nil for a loop, which does its own sleeping.
	Sleep func() (time.Duration, bool)

	// Clockless is for a subject that is told the time, and reads no clock. It
	// has no Refresh or Reset, and cannot know how long a callback took.
	Clockless bool

	// Pauses is for a loop that may pause a long pass, and go on at the next Pass.
	Pauses bool
}

// Check runs every rule that the subject has the calls for, each on a new
// subject, and stops at the first that is broken.
func Check[ID comparable, T Instant[T]](t *testing.T, newSubject func(*testing.T) Subject[ID, T]) {
	s := suite[ID, T]{t: t, newSubject: newSubject, sample: newSubject(t)}
	s.order()
	s.cancel()
	s.staleIDs()
	s.moves()
	s.repeaters()
	s.passes()
	s.panics()
	if !s.sample.Clockless {
		s.delays()
	}
	if s.sample.Sleep != nil {
		s.sleeping()
	}
	s.random()
}

type suite[ID comparable, T Instant[T]] struct {
	t          *testing.T
	newSubject func(*testing.T) Subject[ID, T]
	sample     Subject[ID, T] // only to see which calls a subject has
}

func (s suite[ID, T]) rule(name string, test func(*rig[ID, T])) {
	guard.Run(s.t, name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			defer guard.Recover(t)
			test(s.newRig(t))
		})
	})
}

func (s suite[ID, T]) newRig(t *testing.T) *rig[ID, T] {
	subject := s.newSubject(t)
	return &rig[ID, T]{Subject: subject, t: t, start: subject.Now()}
}

// A rig gives timers names, and counts time from its start.
type rig[ID comparable, T Instant[T]] struct {
	Subject[ID, T]
	t     *testing.T
	start T
	ran   []string // since the last check
}

func (r *rig[ID, T]) at(d time.Duration) T { return r.start.Add(d) }

func (r *rig[ID, T]) elapsed() time.Duration { return r.Now().Sub(r.start) }

// note returns a callback that notes its name, and then calls each of then.
func (r *rig[ID, T]) note(name string, then ...func()) func() {
	const endless = 100
	return func() {
		r.ran = append(r.ran, name)
		if len(r.ran) > endless {
			r.t.Fatalf("the pass does not end: it has run %s ...", strings.Join(r.ran[:5], " "))
		}
		for _, f := range then {
			f()
		}
	}
}

// pass sleeps until when, makes one pass, and requires it to run the timers named in want.
func (r *rig[ID, T]) pass(when time.Duration, want string) {
	r.t.Helper()
	time.Sleep(when - r.elapsed())
	r.Pass()
	if got := strings.Join(r.ran, " "); got != want {
		r.t.Fatalf("the pass at %v ran [%s], want [%s]", when, got, want)
	}
	r.ran = nil
}

// is requires a call to have given the right answer.
func (r *rig[ID, T]) is(call string, got, want bool) {
	r.t.Helper()
	if got != want {
		r.t.Fatalf("%s reported %t, want %t", call, got, want)
	}
}

func (r *rig[ID, T]) pending(want int) {
	r.t.Helper()
	if got := r.Len(); got != want {
		r.t.Fatalf("at %v Len is %d, want %d pending timers", r.elapsed(), got, want)
	}
}

// due requires the named timer to be pending, with this deadline.
func (r *rig[ID, T]) due(name string, id ID, want time.Duration) {
	r.t.Helper()
	when, ok := r.Deadline(id)
	r.is("Deadline of "+name, ok, true)
	if got := when.Sub(r.start); got != want {
		r.t.Fatalf("at %v, %s is due at %v, want %v", r.elapsed(), name, got, want)
	}
}

// spent requires every call to refuse id.
func (r *rig[ID, T]) spent(what string, id ID) {
	r.t.Helper()
	_, ok := r.Deadline(id)
	r.is("Deadline of "+what, ok, false)
	r.is("Cancel of "+what, r.Cancel(id), false)
	r.is("ResetAt of "+what, r.ResetAt(id, r.Now()), false)
	if !r.Clockless {
		r.is("Refresh of "+what, r.Refresh(id), false)
		r.is("Reset of "+what, r.Reset(id, ms), false)
	}
}

// recovered calls f, and returns what it panicked with. A runtime error, such as
// a wrong index, is never what a rule asks for, so that goes on up.
func recovered(f func()) (value any) {
	defer func() {
		value = recover()
		if err, ok := value.(runtime.Error); ok {
			panic(err)
		}
	}()
	f()
	return nil
}

func (r *rig[ID, T]) panics(what string, f func()) {
	r.t.Helper()
	if recovered(f) == nil {
		r.t.Fatalf("%s did not panic", what)
	}
}
