package timer_test

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// Guarantee 3.
func TestCancelReportsTrueOnceAndTheTimerNeverRuns(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		for _, id := range []timer.ID{r.RunAfter(0, r.note("due")), r.RunEvery(1, r.note("repeater")), r.RunAfter(3*ms, r.note("later"))} {
			check.Equal(t, "two cancels", []bool{true, false}, []bool{r.Cancel(id), r.Cancel(id)})
		}
		check.Equal(t, "Len", 0, r.Len())
		r.runFor(3 * ms)
		r.ran()
	})
}

// Guarantee 3.
func TestCancelStopsATimerOfTheSameBatch(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		when := r.Now()
		var oneShot, repeater timer.ID
		r.RunAt(when, func() { check.Equal(t, "both cancels", true, r.Cancel(oneShot) && r.Cancel(repeater)) })
		oneShot = r.RunAt(when, r.note("one-shot"))
		repeater = r.RunEvery(day, r.note("repeater"))
		r.ResetAt(repeater, when)
		r.RunAt(when, r.note("bystander"))
		r.pass()
		r.ran("bystander")
	})
}

// Guarantee 3.
func TestCancelFromItsOwnCallbackStopsOnlyARepeater(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		var got []bool
		var oneShot, repeater timer.ID
		oneShot = r.RunAfter(0, func() { got = append(got, r.Cancel(oneShot)) })
		repeater = r.RunEvery(ms/4, func() { got = append(got, r.Cancel(repeater)) })
		r.runFor(ms)
		check.Equal(t, "Cancel of the one-shot, then of the repeater", []bool{false, true}, got)
		check.Equal(t, "Len", 0, r.Len())
	})
}

// Guarantee 3.
func TestCancelDoesNotWaitForARunningCallback(t *testing.T) {
	each(t, scheduler, func(t *testing.T, r *rig) {
		var id timer.ID
		var got []bool
		id = r.RunEvery(ms/4, func() {
			result := make(chan bool, 1)
			go func() { result <- r.Cancel(id) }()
			got = append(got, check.Receive(t, "Cancel to return", result))
		})
		r.runFor(ms)
		check.Equal(t, "results of Cancel, one for each run", []bool{true}, got)
	})
}

// Guarantee 3.
func TestAOneShotIsCancelledOrRunsNeverBoth(t *testing.T) {
	each(t, realTime, func(t *testing.T, r *rig) {
		r.background()
		outcomes := make([]atomic.Int32, 4000)
		var ids [16]timer.ID
		for first := 0; first < len(outcomes); first += len(ids) {
			for i := range ids {
				ids[i] = r.RunAfter(time.Duration(i)*time.Microsecond, func() { outcomes[first+i].Add(1) })
			}
			for i, id := range ids {
				if r.Cancel(id) {
					outcomes[first+i].Add(1)
				}
			}
			runtime.Gosched()
		}
		r.await(ms)
		for i := range outcomes {
			if n := outcomes[i].Load(); n != 1 {
				t.Fatalf("timer %d: %d runs and cancels in all, want 1", i, n)
			}
		}
	})
}

// Guarantees 3 and 10.
func TestAfterCloseCancelTellsWhichTimersNeverRan(t *testing.T) {
	each(t, scheduler, func(t *testing.T, r *rig) {
		fn, held := tracked()
		neverRun := []timer.ID{
			r.RunAfter(day, fn), r.RunEvery(day, nothing), r.RunTicks(day, func(int) bool { return true }),
			timer.RunAfterContext(t.Context(), r, day, nothing),
		}
		cancelled := r.RunAfter(day, nothing)
		r.Cancel(cancelled)
		reusable := timer.NewTimer(r, nothing)
		reusable.Reset(day)

		closer := r.Scheduler.(timer.Runner)
		ran := r.RunAfter(0, nothing)
		running := r.RunAfter(0, func() { check.OK(t, closer.Close()) })
		neverRun = append(neverRun, r.RunAfter(0, r.note("due in the same pass")))
		if r.stepper != nil {
			r.stepper.RunExpired()
		} else {
			check.OK(t, closer.Run(t.Context()))
		}

		r.ran()
		check.Equal(t, "Len", 0, r.Len())
		check.Equal(t, "a dropped callback is held", false, held())
		for _, id := range neverRun {
			check.Equal(t, "Reset, and two cancels", []bool{false, true, false}, []bool{r.Reset(id, 0), r.Cancel(id), r.Cancel(id)})
		}
		for _, id := range []timer.ID{cancelled, ran, running} {
			r.refuses("a spent ID", id)
		}
		check.Equal(t, "a Timer's Stop, twice", []bool{true, false}, []bool{reusable.Stop(), reusable.Stop()})
	})
}
