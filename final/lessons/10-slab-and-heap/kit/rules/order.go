package rules

import (
	"math"
	"time"
)

const year = 365 * 24 * time.Hour

func (s suite[ID, T]) order() {
	s.rule("a timer runs once, at its deadline and not before", func(r *rig[ID, T]) {
		a := r.RunAfter(10*ms, r.note("A"))
		r.pending(1)
		r.due("A", a, 10*ms)
		r.pass(10*ms-time.Microsecond, "")
		r.pass(10*ms, "A")
		r.pending(0)
		r.pass(time.Second, "")
	})
	s.rule("timers run in the order of their deadlines", func(r *rig[ID, T]) {
		r.RunAt(r.at(5*time.Second), r.note("D"))
		r.RunAt(r.at(10*ms+2*time.Microsecond), r.note("B"))
		r.RunAt(r.at(10*ms+time.Microsecond), r.note("A"))
		r.RunAt(r.at(100*ms), r.note("C"))
		r.pass(time.Minute, "A B C D")
	})
	s.rule("equal deadlines are first come, first served", func(r *rig[ID, T]) {
		x, y := r.RunAfter(ms, r.note("X")), r.RunAfter(ms, r.note("Y"))
		r.Cancel(x) // Their slots are used again, so slots are not in order of arrival.
		r.Cancel(y)
		for _, name := range []string{"A", "B", "C", "D", "E"} {
			r.RunAt(r.at(time.Second), r.note(name))
		}
		r.pass(time.Second, "A B C D E")
	})
	s.rule("a delay of zero or less is due at once, and the largest never is", func(r *rig[ID, T]) {
		r.RunAfter(math.MaxInt64, r.note("N"))
		r.RunAfter(year, r.note("Y"))
		r.RunAfter(0, r.note("B"))
		r.RunAfter(-time.Hour, r.note("A"))
		r.pass(0, "A B")
		r.pass(year-time.Microsecond, "")
		r.pass(year, "Y")
		r.pending(1)
	})
}

func (s suite[ID, T]) repeaters() {
	s.rule("a repeater counts from its deadline, so it does not drift", func(r *rig[ID, T]) {
		id := r.RunEvery(10*ms, r.note("R"))
		r.pass(10*ms, "R")
		r.due("R", id, 20*ms)
		r.pass(23*ms, "R")
		r.due("R", id, 30*ms)
		r.pending(1)
	})
	s.rule("a repeater skips the ticks that it missed", func(r *rig[ID, T]) {
		id := r.RunEvery(10*ms, r.note("R"))
		r.pass(47*ms, "R")
		r.due("R", id, 50*ms)
		r.pass(80*ms, "R")
		r.due("R", id, 90*ms)
	})
	s.rule("a repeater skips a century of ticks by arithmetic, and not one by one", func(r *rig[ID, T]) {
		id := r.RunEvery(10*ms, r.note("R"))
		r.pass(100*year+ms, "R")
		r.due("R", id, 100*year+10*ms)
	})
	s.rule("a repeater that has run goes behind others with its deadline", func(r *rig[ID, T]) {
		r.RunEvery(10*ms, r.note("R"))
		r.RunAfter(20*ms, r.note("A"))
		r.pass(10*ms, "R")
		r.pass(20*ms, "A R")
	})
	if !s.sample.Clockless {
		s.rule("a repeater skips the ticks that an earlier callback used up", func(r *rig[ID, T]) {
			r.RunAfter(5*ms, r.note("slow", func() { time.Sleep(25 * ms) }))
			id := r.RunEvery(10*ms, r.note("R"))
			r.pass(10*ms, "slow R")
			r.due("R", id, 40*ms)
		})
	}
}

func (s suite[ID, T]) passes() {
	s.rule("what is added during a pass waits for the next, even if it is due", func(r *rig[ID, T]) {
		var again func()
		again = r.note("A", func() { r.RunAfter(0, again) })
		r.RunAfter(10*ms, again)
		r.pass(10*ms, "A")
		r.pending(1)
		r.pass(10*ms, "A")
	})
	s.rule("an overdue newcomer does not end the pass, and keeps its place in the next", func(r *rig[ID, T]) {
		r.RunAfter(10*ms, r.note("A", func() {
			r.RunAt(r.at(2*ms), r.note("Y"))
			r.RunAt(r.at(ms), r.note("X"))
		}))
		r.RunAfter(10*ms, r.note("B"))
		r.pass(10*ms, "A B")
		r.pass(10*ms, "X Y")
	})
	s.rule("what falls due during a pass waits for the next", func(r *rig[ID, T]) {
		r.RunAfter(10*ms, r.note("slow", func() { time.Sleep(10 * ms) }))
		r.RunAfter(15*ms, r.note("B"))
		r.pass(10*ms, "slow")
		r.pass(20*ms, "B")
	})
	s.rule("a timer that waits for the next pass can be cancelled or moved", func(r *rig[ID, T]) {
		var b ID
		r.RunAfter(10*ms, r.note("A", func() {
			r.is("ResetAt of B", r.ResetAt(b, r.at(ms)), true)
			r.is("Cancel of X", r.Cancel(r.RunAfter(0, r.note("X"))), true)
			r.is("ResetAt of C", r.ResetAt(r.RunAfter(0, r.note("C")), r.at(30*ms)), true)
			r.is("Cancel of Y", r.Cancel(r.RunAfter(0, r.note("Y"))), true)
		}))
		b = r.RunAfter(10*ms, r.note("B"))
		r.pass(10*ms, "A")
		r.pass(10*ms, "B")
		r.pass(30*ms, "C")
	})
	s.rule("the end of a pass does not change the order of equal deadlines", func(r *rig[ID, T]) {
		r.RunAfter(10*ms, r.note("A", func() {
			r.ResetAt(r.RunAfter(0, r.note("B")), r.at(30*ms))
			r.RunAt(r.at(30*ms), r.note("C"))
		}))
		r.pass(10*ms, "A")
		r.pass(30*ms, "B C")
	})
}

func (s suite[ID, T]) sleeping() {
	s.rule("a driver that sleeps until Next is on time, and does not spin", func(r *rig[ID, T]) {
		const mostWakeUps = 40 // One ring needs one for each lap.
		for _, delay := range []time.Duration{300 * time.Microsecond, 20 * ms, 1500*ms + time.Microsecond} {
			deadline := r.elapsed() + delay
			r.RunAt(r.at(deadline), r.note("A"))
			for wakeUps := 0; len(r.ran) == 0; wakeUps++ {
				sleep, ok := r.Sleep()
				if !ok || r.elapsed()+sleep > deadline {
					r.t.Fatalf("at %v, Next lets the driver sleep past a deadline at %v", r.elapsed(), deadline)
				}
				if wakeUps == mostWakeUps {
					r.t.Fatalf("the driver has woken %d times by %v, for one timer at %v", wakeUps, r.elapsed(), deadline)
				}
				time.Sleep(sleep)
				r.Pass()
			}
			r.ran = nil
		}
	})
	s.rule("with no timers, the driver sleeps for ever", func(r *rig[ID, T]) {
		r.RunAfter(10*ms, r.note("A"))
		r.Cancel(r.RunAfter(time.Hour, r.note("B")))
		r.pass(10*ms, "A")
		if sleep, ok := r.Sleep(); ok {
			r.t.Fatalf("one timer has run and the other is cancelled, yet Next wakes the driver in %v", sleep)
		}
	})
}
