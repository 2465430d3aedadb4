package rules

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/guard"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// A change is a way to make a timer due in 1 ms. It is given one whose delay is
// 1 ms, and which has been put off for an hour.
type change[ID comparable, T Instant[T]] struct {
	name string
	make func(s Subject[ID, T], id ID, fn func())
}

func changes[ID comparable, T Instant[T]]() []change[ID, T] {
	return []change[ID, T]{
		{"RunAt", func(s Subject[ID, T], _ ID, fn func()) { s.RunAt(s.Now().Add(ms), fn) }},
		{"RunAfter", func(s Subject[ID, T], _ ID, fn func()) { s.RunAfter(ms, fn) }},
		{"RunEvery", func(s Subject[ID, T], _ ID, fn func()) { s.RunEvery(ms, fn) }},
		{"Refresh", func(s Subject[ID, T], id ID, _ func()) { s.Refresh(id) }},
		{"Reset", func(s Subject[ID, T], id ID, _ func()) { s.Reset(id, ms) }},
		{"ResetAt", func(s Subject[ID, T], id ID, _ func()) { s.ResetAt(id, s.Now().Add(ms)) }},
	}
}

// CheckWakeup runs the rules for a subject that any goroutine may use, and that
// calls wakeup when its driver would sleep too long.
func CheckWakeup[ID comparable, T Instant[T]](t *testing.T, newSubject func(wakeup func()) Subject[ID, T]) {
	var wakeups int
	s := suite[ID, T]{t: t, newSubject: func(*testing.T) Subject[ID, T] { return newSubject(func() { wakeups++ }) }}
	plan := func(r *rig[ID, T]) time.Duration {
		wait, _ := r.Sleep()
		wakeups = 0
		return wait
	}
	woken := func(r *rig[ID, T], by string, want int) {
		r.t.Helper()
		if wakeups != want {
			r.t.Fatalf("after %s, wakeup has been called %d times since the driver's Next, want %d", by, wakeups, want)
		}
	}

	for _, c := range changes[ID, T]() {
		s.rule(c.name+" wakes a driver that would sleep past the deadline", func(r *rig[ID, T]) {
			id := r.RunAfter(ms, r.note("A"))
			r.ResetAt(id, r.at(time.Hour))
			r.pass(time.Minute, "")
			plan(r)
			c.make(r.Subject, id, r.note("B"))
			woken(r, c.name, 1)
		})
	}
	s.rule("one wake-up serves every add until the next plan", func(r *rig[ID, T]) {
		for range 2 {
			plan(r) // with no timers
			a, b, c := r.RunAfter(30*ms, r.note("A")), r.RunAfter(20*ms, r.note("B")), r.RunAfter(10*ms, r.note("C"))
			woken(r, "three adds, each earlier than the last", 1)
			r.Cancel(a)
			r.Cancel(b)
			r.Cancel(c)
		}
	})
	s.rule("nothing else wakes the driver", func(r *rig[ID, T]) {
		id := r.RunAfter(time.Second, r.note("A"))
		r.RunAfter(plan(r), r.note("B"))
		woken(r, "an add for the very time at which the driver wakes", 0)
		r.RunAfter(time.Hour, r.note("C"))
		woken(r, "an add for later", 0)
		r.Reset(id, time.Minute)
		woken(r, "a move to later", 0)
		r.Cancel(id)
		woken(r, "a cancel", 0)
		r.Reset(id, ms)
		woken(r, "a move of a spent ID", 0)
	})
	s.rule("a cancel from another goroutine answers while a callback runs", func(r *rig[ID, T]) {
		var a, b ID
		var aCancelled, bCancelled bool
		a = r.RunAfter(ms, r.note("A", func() {
			var worker sync.WaitGroup
			worker.Go(func() { aCancelled, bCancelled = r.Cancel(a), r.Cancel(b) })
			worker.Wait()
		}))
		b = r.RunAfter(ms, r.note("B"))
		r.pass(ms, "A")
		r.is("Cancel of A, which is running,", aCancelled, false)
		r.is("Cancel of B, which is next,", bCancelled, true)
	})
}

// A Runner is a Subject that does its own sleeping. It needs no Pass or Sleep.
type Runner[ID comparable, T Instant[T]] struct {
	Subject[ID, T]
	Run  func() error // returns nil after Quit
	Quit func()
}

// CheckRun runs the rules for a driver that really sleeps, on the real clock.
func CheckRun[ID comparable, T Instant[T]](t *testing.T, newRunner func(*testing.T) Runner[ID, T]) {
	// asleep gives a driver the time to fall asleep. The rules hold either way.
	asleep := func() { time.Sleep(3 * ms) }
	rule := func(name string, prepare, test func(*testing.T, Subject[ID, T])) {
		guard.Run(t, name, func(t *testing.T) {
			r := newRunner(t)
			result := make(chan error, 1)
			prepare(t, r.Subject)
			go func() { result <- r.Run() }()
			defer func() {
				asleep()
				r.Quit()
				check.OK(t, check.Receive(t, "Run to return after Quit", result))
			}()
			asleep()
			test(t, r.Subject)
		})
	}
	nothing := func(*testing.T, Subject[ID, T]) {}

	rule("Quit ends a sleep", nothing, nothing)
	for _, c := range changes[ID, T]() {
		var id ID
		ran := make(chan T, 1)
		var note func()
		rule(c.name+" ends a sleep, and its timer is not early", func(_ *testing.T, s Subject[ID, T]) {
			note = sync.OnceFunc(func() { ran <- s.Now() })
			id = s.RunAfter(ms, note)
			s.ResetAt(id, s.Now().Add(time.Hour))
		}, func(t *testing.T, s Subject[ID, T]) {
			begin := s.Now()
			c.make(s, id, note)
			check.NotEarly(t, "the callback", ms, check.Receive(t, "the timer", ran).Sub(begin))
		})
	}
	rule("each one-shot is cancelled or runs, and no wake-up is lost", nothing, func(t *testing.T, s Subject[ID, T]) {
		const workers, each = 4, 100
		var ended atomic.Int32
		var all sync.WaitGroup
		for range workers {
			all.Go(func() {
				for range each {
					ran := make(chan bool, 1)
					id := s.RunAfter(0, func() { ended.Add(1) })
					s.RunAfter(0, func() { ran <- true })
					if s.Cancel(id) {
						ended.Add(1)
					}
					<-ran
				}
			})
		}
		all.Wait()
		check.Equal(t, "callbacks run, plus cancels that reported true", workers*each, ended.Load())
	})
}
