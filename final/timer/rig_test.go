package timer_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const (
	ms      = time.Millisecond
	day     = 24 * time.Hour
	forever = time.Duration(math.MaxInt64)

	// patience gives a hang a name. It is far beyond any honest delay.
	patience = 20 * time.Second
)

// spans has a delay of every size, so that no level of the wheel goes untried.
var spans = []time.Duration{1, time.Microsecond, ms, 3 * ms, 70 * ms, 3 * time.Second, 2 * time.Minute, time.Hour, 2 * day, 60 * day, 3650 * day}

// trait is something that a test needs of its subject.
type trait int

const (
	anyKind   trait = 0
	scheduler trait = 1 << iota // it has all of Scheduler, for any goroutine
	simulated                   // its time is exact, and a year of it is free
	stepped                     // the test can move its time without running it
	realTime                    // its Run sleeps on the real clock
)

// subjects is every way to run timers. Each guarantee is written once, and
// tried on all the subjects that it applies to.
var subjects = []struct {
	name   string
	traits trait
	with   func(*testing.T, func(*rig))
}{
	{"Queue", simulated | stepped, func(t *testing.T, test func(*rig)) {
		q := &queueScheduler{queue: timer.NewQueue(), clock: timer.NewManualClock()}
		test(steppedRig(t, q, q.clock))
	}},
	{"Manager", scheduler | simulated | stepped, func(t *testing.T, test func(*rig)) {
		clock := timer.NewManualClock()
		test(steppedRig(t, timer.NewManager(timer.WithClock(clock)), clock))
	}},
	{"Manager.Run in synctest", scheduler | simulated, func(t *testing.T, test func(*rig)) {
		synctest.Test(t, func(t *testing.T) { test(runningRig(t, timer.NewManager())) })
	}},
	{"Manager.Run", scheduler | realTime, func(t *testing.T, test func(*rig)) {
		test(runningRig(t, timer.NewManager()))
	}},
	{"Loop", scheduler | realTime, func(t *testing.T, test func(*rig)) {
		test(runningRig(t, newLoop(t)))
	}},
	{"Loop with spin", scheduler | realTime, func(t *testing.T, test func(*rig)) {
		test(runningRig(t, newLoop(t, eventloop.WithSpin(200*time.Microsecond))))
	}},
}

// each runs test on every subject that has all the traits in need.
func each(t *testing.T, need trait, test func(*testing.T, *rig)) {
	for _, s := range subjects {
		if s.traits&need == need {
			t.Run(s.name, func(t *testing.T) { s.with(t, func(r *rig) { test(r.t, r) }) })
		}
	}
}

// rig drives a subject on the test's own goroutine, so callbacks need no lock
// and their panics reach the test.
type rig struct {
	timer.Scheduler
	t   *testing.T
	log []string

	// runUntil returns after the pass that reaches the given time. In real
	// time that pass may be late, and so run later timers too.
	runUntil func(timer.Timestamp)

	clock   *timer.ManualClock // for stepped subjects
	stepper stepper            // for stepped subjects
	runner  timer.Runner       // for the others
}

type stepper interface {
	timer.Scheduler
	Next() (time.Duration, bool)
	RunExpired() int
}

func steppedRig(t *testing.T, s stepper, clock *timer.ManualClock) *rig {
	return &rig{Scheduler: s, t: t, clock: clock, stepper: s, runUntil: func(end timer.Timestamp) {
		for range 100_000 {
			step := end.Sub(clock.Now())
			if wait, ok := s.Next(); ok {
				step = min(step, wait)
			}
			clock.Advance(max(step, 0))
			last := !clock.Now().Before(end)
			s.RunExpired()
			if last {
				return
			}
		}
		t.Fatalf("following Next did not reach %v", end)
	}}
}

func runningRig(t *testing.T, s timer.Runner) *rig {
	return &rig{Scheduler: s, t: t, runner: s, runUntil: func(end timer.Timestamp) {
		ctx, stop := context.WithTimeout(t.Context(), max(end.Sub(s.Now()), 0)+patience)
		defer stop()
		defer s.Cancel(s.RunAt(end, stop))
		if err := s.Run(ctx); !errors.Is(err, context.Canceled) {
			t.Fatalf("Run did not reach %v: %v", end, err)
		}
	}}
}

// pass runs one pass, at the present.
func (r *rig) pass() { r.runUntil(r.Now()) }

func (r *rig) runFor(d time.Duration) { r.runUntil(r.Now().Add(d)) }

// note returns a callback that logs name.
func (r *rig) note(name string) func() { return func() { r.log = append(r.log, name) } }

// ran checks what was logged since the last call.
func (r *rig) ran(want ...string) {
	r.t.Helper()
	check.Equal(r.t, "callbacks", want, r.log)
	r.log = nil
}

// background runs the subject on another goroutine until the test ends.
func (r *rig) background() {
	done := make(chan error, 1)
	go func() { done <- r.runner.Run(r.t.Context()) }()
	r.t.Cleanup(func() {
		if err := check.Receive(r.t, "Run to return", done); !errors.Is(err, context.Canceled) {
			r.t.Errorf("Run returned %v, want the context's error", err)
		}
	})
}

// await waits for a timer of a subject that is running in the background.
func (r *rig) await(d time.Duration) {
	r.t.Helper()
	fired := make(chan struct{})
	r.RunAfter(d, func() { close(fired) })
	check.Receive(r.t, "a timer to fire", fired)
}

// refuses checks that every call reports false for id.
func (r *rig) refuses(what string, id timer.ID) {
	r.t.Helper()
	accepted := r.ResetAt(id, r.Now()) || r.Cancel(id)
	if _, isQueue := r.Scheduler.(*queueScheduler); !isQueue {
		accepted = accepted || r.Refresh(id) || r.Reset(id, ms) || r.ResetFromStart(id, ms)
	}
	check.Equal(r.t, what+" was accepted", false, accepted)
}

func newLoop(t *testing.T, options ...eventloop.Option) *eventloop.Loop {
	if runtime.GOOS != "linux" {
		t.Skip("the Loop needs Linux")
	}
	loop, err := eventloop.New(options...)
	check.OK(t, err)
	check.Close(t, loop)
	return loop
}

// queueScheduler gives a Queue a clock, and the part of Scheduler that it can offer.
type queueScheduler struct {
	timer.Scheduler // nil: a test that needs the rest asks for the scheduler trait
	queue           *timer.Queue
	clock           *timer.ManualClock
}

func (q *queueScheduler) Now() timer.Timestamp    { return q.clock.Now() }
func (q *queueScheduler) Cancel(id timer.ID) bool { return q.queue.Cancel(id) }
func (q *queueScheduler) Len() int                { return q.queue.Len() }
func (q *queueScheduler) RunExpired() int         { return q.queue.RunExpired(q.Now()) }

func (q *queueScheduler) RunAt(when timer.Timestamp, fn func()) timer.ID {
	return q.queue.Add(when, 0, fn)
}

func (q *queueScheduler) RunAfter(d time.Duration, fn func()) timer.ID {
	return q.queue.Add(q.Now().Add(d), 0, fn)
}

func (q *queueScheduler) RunEvery(d time.Duration, fn func()) timer.ID {
	return q.queue.Add(q.Now().Add(d), d, fn)
}

func (q *queueScheduler) ResetAt(id timer.ID, when timer.Timestamp) bool {
	return q.queue.ResetAt(id, when)
}

func (q *queueScheduler) Deadline(id timer.ID) (timer.Timestamp, bool) { return q.queue.Deadline(id) }

func (q *queueScheduler) Next() (time.Duration, bool) {
	next, ok := q.queue.Next()
	return next.Sub(q.Now()), ok
}

func nothing() {}
