package timer_test

import (
	"sync"
	"testing"

	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// Guarantee 4.
func TestAZeroSpentOrForeignIDTouchesNothing(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		r.refuses("the zero ID, with no timer yet,", timer.ID{})

		// The first timers of two queues have the same slot, and the same rank.
		other := timer.NewQueue()
		foreign := other.Add(r.Now(), 0, nothing)
		fired := r.RunAfter(0, r.note("fired"))
		r.refuses("another queue's ID", foreign)
		check.Equal(t, "the other queue's Cancel", false, other.Cancel(fired))

		cancelled := r.RunAfter(day, nothing)
		r.Cancel(cancelled)
		r.pass()
		r.ran("fired")
		stale := map[string]timer.ID{"the zero ID": {}, "a fired ID": fired, "a cancelled ID": cancelled}
		for what, id := range stale {
			r.refuses(what, id)
		}
		const tenants = 4 // enough to take every slot that was freed
		for range tenants {
			r.RunAfter(day, r.note("tenant"))
		}
		for what, id := range stale {
			r.refuses(what+", with its slot reused,", id)
		}
		r.pass()
		r.ran()
		check.Equal(t, "Len", tenants, r.Len())
	})
}

// Guarantee 4.
func TestAOneShotCanMoveItselfAndKeepsItsID(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		var id timer.ID
		runs := 0
		id = r.RunAfter(0, func() {
			runs++
			if runs < 3 {
				check.Equal(t, "ResetAt", true, r.ResetAt(id, r.Now()))
			}
		})
		for range 4 {
			r.pass()
		}
		check.Equal(t, "runs", 3, runs)
		r.refuses("the spent ID", id)
	})
}

// Guarantee 4.
func TestACallbackThatEndsItsTimerHarmsNoHeirToItsSlot(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		var id timer.ID
		id = r.RunAfter(0, func() {
			check.Equal(t, "ResetAt, then Cancel", true, r.ResetAt(id, r.Now()) && r.Cancel(id))
			r.RunAfter(0, r.note("heir"))
		})
		r.pass()
		r.refuses("the cancelled ID", id)
		r.pass()
		r.ran("heir")
	})
}

// Guarantee 4.
func TestOnlyATimerWithADelayCanBeRefreshed(t *testing.T) {
	each(t, scheduler, func(t *testing.T, r *rig) {
		id := r.RunAt(r.Now().Add(day), r.note("tomorrow"))
		check.Equal(t, "Refresh", false, r.Refresh(id))
		check.Equal(t, "ResetFromStart", false, r.ResetFromStart(id, 0))
		r.pass()
		r.ran()
		check.Equal(t, "Reset, which gives it a delay", true, r.Reset(id, day))
		check.Equal(t, "both, after that", true, r.Refresh(id) && r.ResetFromStart(id, 0))
		r.pass()
		r.ran("tomorrow")
	})
}

func TestLenCountsARunningRepeaterButNotARunningOneShot(t *testing.T) {
	each(t, stepped, func(t *testing.T, r *rig) {
		var got []int
		count := func() { got = append(got, r.Len()) }
		r.RunAfter(ms, count)
		r.RunEvery(2*ms, count)
		count()
		r.runFor(2 * ms)
		check.Equal(t, "Len before, in the one-shot and in the repeater", []int{2, 1, 1}, got)
	})
}

// A cache refreshes an entry under its mutex, just as the callback that will
// evict it is waiting for that mutex.
//
// Guarantee 4.
func TestRefreshIsTooLateOnceAOneShotsRunHasStarted(t *testing.T) {
	each(t, realTime, func(t *testing.T, r *rig) {
		r.background()
		for name, c := range map[string]struct {
			call  func(timer.ID) bool
			again bool
		}{
			"Refresh":        {r.Refresh, false},
			"Reset":          {func(id timer.ID) bool { return r.Reset(id, day) }, true},
			"ResetFromStart": {func(id timer.ID) bool { return r.ResetFromStart(id, day) }, true},
			"ResetAt":        {func(id timer.ID) bool { return r.ResetAt(id, r.Now().Add(day)) }, true},
		} {
			var cache sync.Mutex
			cache.Lock()
			started := make(chan struct{})
			id := r.RunAfter(1, func() {
				close(started)
				cache.Lock()
			})
			check.Receive(t, "the callback", started)
			moved := c.call(id)
			cache.Unlock()
			r.await(0)
			check.Equal(t, name+", and then Cancel", []bool{c.again, c.again}, []bool{moved, r.Cancel(id)})
		}
	})
}
