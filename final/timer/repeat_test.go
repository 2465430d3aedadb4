package timer_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// The repeater starts hours behind, with a grid point just ahead. A burst would
// run it four times, and drift would put its next run an hour off.
//
// Guarantee 5.
func TestALateRepeaterRunsOnceAndReturnsToItsGrid(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		gridPoint := r.Now().Add(3 * ms)
		var runs []timer.Timestamp
		id := r.RunEvery(time.Hour, func() { runs = append(runs, r.Now()) })
		r.ResetAt(id, gridPoint.Add(-3*time.Hour))
		r.runUntil(gridPoint.Add(ms))
		if n := len(runs); n < 1 || n > 2 || runs[n-1].Before(gridPoint) {
			t.Fatalf("ran at %v, want at most one run to catch up, and then one from %v on", runs, gridPoint)
		}
	})
}

// Guarantee 5.
func TestLatePassesAndSlowCallbacksDoNotShiftARepeater(t *testing.T) {
	each(t, stepped, func(t *testing.T, r *rig) {
		start := r.Now()
		var got []time.Duration
		r.RunEvery(10*ms, func() {
			got = append(got, r.Now().Sub(start))
			r.clock.Advance(3 * ms)
		})
		for _, at := range []time.Duration{12 * ms, 20*ms - 1, 20 * ms, 60 * ms, 70*ms - 1, 70 * ms} {
			r.clock.Advance(start.Add(at).Sub(r.Now()))
			r.stepper.RunExpired()
		}
		check.Equal(t, "runs", []time.Duration{12 * ms, 20 * ms, 60 * ms, 70 * ms}, got)
	})
}

// Guarantee 5.
func TestResetGivesARepeaterANewInterval(t *testing.T) {
	each(t, scheduler|simulated, func(t *testing.T, r *rig) {
		start := r.Now()
		var got []time.Duration
		var id timer.ID
		id = r.RunEvery(10*ms, func() {
			got = append(got, r.Now().Sub(start))
			switch len(got) {
			case 1:
				r.Reset(id, 3*ms)
			case 3:
				r.ResetFromStart(id, 5*ms)
			}
		})
		r.runFor(26 * ms)
		check.Equal(t, "runs", []time.Duration{10 * ms, 13 * ms, 16 * ms, 21 * ms, 26 * ms}, got)
	})
}

// Guarantee 5.
func TestRunTicksAccountsForEveryTick(t *testing.T) {
	each(t, scheduler, func(t *testing.T, r *rig) {
		gridPoint := r.Now().Add(2 * ms)
		ticks := 0
		id := r.RunTicks(time.Hour, func(missed int) bool {
			ticks += 1 + missed
			return true
		})
		r.ResetAt(id, gridPoint.Add(-3*time.Hour))
		r.runUntil(gridPoint.Add(ms))
		check.Equal(t, "ticks run or missed", 4, ticks)
	})
}

// Limit: missed ticks.
func TestMissedTicksSaturateWhereAnIntIsSmall(t *testing.T) {
	each(t, scheduler|stepped, func(t *testing.T, r *rig) {
		var got []int64
		r.RunTicks(1, func(missed int) bool {
			got = append(got, int64(missed))
			return true
		})
		r.clock.Advance(time.Hour)
		r.stepper.RunExpired()
		check.Equal(t, "missed", []int64{min(int64(time.Hour)-1, math.MaxInt)}, got)
	})
}

// Guarantee 5.
func TestRunTicksStopsWhenItsCallbackSaysSo(t *testing.T) {
	each(t, scheduler, func(t *testing.T, r *rig) {
		var id timer.ID
		id = r.RunTicks(ms/4, func(int) bool {
			r.note("tick")()
			r.Refresh(id) // Not even a move keeps it going.
			return false
		})
		r.RunAfter(ms/4, r.note("bystander"))
		r.runFor(ms)
		r.ran("tick", "bystander")
		r.refuses("the stopped ID", id)
	})
}

// A Queue has no clock, and cannot know that the callback was slow.
//
// Guarantee 5.
func TestARepeaterBehindASlowCallbackRunsOnce(t *testing.T) {
	each(t, scheduler|simulated, func(t *testing.T, r *rig) {
		start, stall := r.Now(), time.Sleep
		if r.clock != nil {
			stall = r.clock.Advance
		}
		r.RunAfter(10*ms, func() { stall(37 * ms) })
		r.RunTicks(10*ms, func(missed int) bool {
			r.note(fmt.Sprint(r.Now().Sub(start), " missed ", missed))()
			return true
		})
		r.runFor(55 * ms)
		r.ran("47ms missed 3", "50ms missed 0")
	})
}

// The driver has claimed the run, and has yet to see how late it is.
//
// Guarantees 3 and 5.
func TestSkippingMissedTicksDoesNotUndoAMoveACancelOrClose(t *testing.T) {
	m, r := manual(t)
	moved, cancelled := m.RunEvery(ms, nothing), m.RunEvery(ms, nothing)
	r.clock.Advance(ms)
	claimed := m.AppendExpired(nil)
	when := m.Now().Add(day)
	m.ResetAt(moved, when)
	m.Cancel(cancelled)
	r.clock.Advance(time.Second)
	for _, run := range claimed {
		run()
	}
	deadline, _ := m.Deadline(moved)
	check.Equal(t, "the deadline", when, deadline)
	check.Equal(t, "Len", 1, m.Len())

	r.clock.Advance(day)
	claimed = m.AppendExpired(nil)
	check.OK(t, m.Close())
	r.clock.Advance(time.Second)
	claimed[0]()
	check.Equal(t, "Len after Close", 0, m.Len())
}
