package timer_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/kit/check"
)

// runsInOrder schedules more timers than the Loop runs in a turn, with many ties.
func runsInOrder(t *testing.T, r *rig, offsets []time.Duration) {
	type entry struct {
		Offset time.Duration
		Added  int
	}
	random := rand.New(rand.NewPCG(2, 2))
	var want, got []entry
	start := r.Now()
	for i := range 700 {
		e := entry{offsets[random.IntN(len(offsets))], i}
		want = append(want, e)
		r.RunAt(start.Add(e.Offset), func() { got = append(got, e) })
	}
	slices.SortStableFunc(want, func(a, b entry) int { return cmp.Compare(a.Offset, b.Offset) })
	r.runUntil(start.Add(slices.Max(offsets)))
	if !slices.Equal(want, got) { // Comparing first is much quicker than a diff.
		check.Equal(t, "order", want, got)
	}
}

// Guarantee 2.
func TestTimersRunByDeadlineThenByArrival(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		runsInOrder(t, r, []time.Duration{-day, -ms, -1, 0, 1, ms, 3 * ms, 3*ms + 1})
	})
}

// Guarantee 2.
func TestOrderHoldsFromNanosecondsToYears(t *testing.T) {
	each(t, simulated, func(t *testing.T, r *rig) { runsInOrder(t, r, spans) })
}

// Guarantee 2.
func TestOneLatePassRunsAllThatIsDueAndCountsIt(t *testing.T) {
	each(t, stepped, func(t *testing.T, r *rig) {
		var want []string
		for _, d := range slices.Backward(spans) {
			r.RunAfter(d, r.note(d.String()))
			want = slices.Insert(want, 0, d.String())
		}
		r.clock.Advance(slices.Max(spans))
		check.Equal(t, "RunExpired", len(spans), r.stepper.RunExpired())
		r.ran(want...)
	})
}

// Guarantee 2.
func TestAMovedTimerGoesBehindItsEquals(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		when := r.Now()
		first := r.RunAt(when, r.note("moved"))
		r.RunAt(when, r.note("stayed"))
		r.ResetAt(first, when)
		r.RunAt(when, r.note("added"))
		r.pass()
		r.ran("stayed", "moved", "added")
	})
}

// Guarantee 2.
func TestARearmedTimerGoesBehindItsEquals(t *testing.T) {
	each(t, simulated, func(t *testing.T, r *rig) {
		r.RunEvery(ms, r.note("repeater"))
		r.RunAfter(2*ms, r.note("one-shot"))
		r.runFor(2 * ms)
		r.ran("repeater", "one-shot", "repeater")
	})
}

// Guarantee 2.
func TestATimerAddedOrMovedInAPassWaitsForTheNext(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		past := r.Now().Add(-time.Hour)
		due := r.RunAt(past.Add(1), r.note("was due"))
		distant := r.RunAfter(day, r.note("was distant"))
		r.RunAt(past, func() {
			r.RunAt(past, r.note("added"))
			r.ResetAt(due, past)
			r.ResetAt(distant, past.Add(-1))
			r.Cancel(r.RunAt(past, r.note("cancelled")))
		})
		r.RunAt(past.Add(2), r.note("untouched"))
		r.pass()
		r.ran("untouched")
		r.pass()
		r.ran("was distant", "added", "was due")
	})
}

// Guarantee 7.
func TestATimerThatReaddsItselfStarvesNoOther(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		past := r.Now().Add(-time.Hour)
		runs := 0
		var again func()
		again = func() {
			runs++
			if runs < 1000 {
				r.RunAt(past, again)
			}
		}
		r.RunAt(past, again)
		for pass := 1; pass <= 3; pass++ {
			r.RunAfter(0, r.note("other"))
			r.pass()
			r.ran("other")
			check.Equal(t, "runs of the greedy timer", pass, runs)
		}
	})
}

// The subject must also stop when the test ends, with the chain still going.
//
// Guarantee 7.
func TestATimerThatReaddsItselfStarvesNoGoroutine(t *testing.T) {
	each(t, realTime, func(t *testing.T, r *rig) {
		giveUp := r.Now().Add(patience)
		var again func()
		again = func() {
			if r.Now().After(giveUp) {
				t.Error("the test's goroutine never ran again")
				return
			}
			r.RunAfter(-day, again)
		}
		again()
		r.background()
		r.await(ms)
	})
}
