package scheduler

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/final/lessons/10-slab-and-heap/queue"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
)

func init() { locktest.StopEarly() }

// A rig is a scheduler on a clock that stands still. It counts what happens.
type rig struct {
	*Scheduler
	wakeups, runs atomic.Int32
}

func newRig() *rig {
	r := new(rig)
	r.Scheduler = New(queue.New(clock.NewManual(), heap.New()), func() { r.wakeups.Add(1) })
	return r
}

func (r *rig) add(d time.Duration) queue.ID { return r.RunAfter(d, func() { r.runs.Add(1) }) }

// guarded prints wakeAt and the queue.
func (r *rig) guarded() string {
	return fmt.Sprintf("wakeAt=%s, with %d pending, the first at %s", show(r.wakeAt), r.queue.Len(), show(r.queue.Next()))
}

func show(t timestamp.Timestamp) string {
	switch t {
	case woken:
		return "woken"
	case timestamp.Never:
		return "Never"
	}
	return t.Sub(clock.Start).String()
}

func nothing() {}

// panics returns a function that calls f, and survives its panic.
func panics(f func()) func() {
	return func() {
		defer func() { _ = recover() }()
		f()
	}
}

// This comes first, because the tests below would blame the lock for it.
func TestANewSchedulersDriverCountsAsAsleep(t *testing.T) {
	if r := newRig(); r.wakeAt != timestamp.Never {
		t.Fatalf("After New, wakeAt is %s.\nThe rule: it starts at timestamp.Never, so that the first add wakes the driver.", show(r.wakeAt))
	}
}

func TestTheLockGuardsTheQueueAndWakeAt(t *testing.T) {
	locktest.Guards(t, func() locktest.Scene {
		r := newRig()
		var id queue.ID
		next := locktest.Call{Name: "Next", Do: func() { r.Next() }}
		return locktest.Scene{Lock: &r.mu, Guarded: r.guarded, Calls: []locktest.Call{
			{Name: "RunAt", Do: func() { r.RunAt(clock.Start.Add(time.Hour), nothing) }}, next,
			{Name: "RunAfter, for later than wakeAt,", Do: func() { r.add(2 * time.Hour) }},
			{Name: "RunAfter", Do: func() { id = r.add(time.Minute) }}, next,
			{Name: "RunEvery", Do: func() { r.RunEvery(time.Second, nothing) }}, next,
			{Name: "Reset", Do: func() { r.Reset(id, time.Millisecond) }}, next,
			{Name: "ResetAt", Do: func() { r.ResetAt(id, clock.Start) }},
			{Name: "Refresh", Do: func() { r.Refresh(id) }},
			{Name: "Cancel", Do: func() { r.Cancel(id) }},
			{Name: "Cancel, of a spent ID,", Do: func() { r.Cancel(id) }},
			{Name: "Refresh, of a spent ID,", Do: func() { r.Refresh(id) }},
			{Name: "Reset, of a spent ID,", Do: func() { r.Reset(id, 0) }},
			{Name: "ResetAt, of a spent ID,", Do: func() { r.ResetAt(id, clock.Start) }},
		}}
	})
}

func TestTheLockGuardsAPass(t *testing.T) {
	locktest.Guards(t, func() locktest.Scene {
		r := newRig()
		pass := func() { r.RunExpired() }
		r.add(0)
		r.RunAfter(0, func() { r.RunAfter(0, func() { panic("a callback's own") }) }) // for EndPass to put in order
		return locktest.Scene{Lock: &r.mu, Guarded: r.guarded, Calls: []locktest.Call{
			{Name: "RunExpired", Do: pass},
			{Name: "RunExpired, when a callback panics,", Do: panics(pass)},
			{Name: "RunExpired, with nothing due,", Do: pass},
		}}
	})
}

func TestAPanicOfTheQueueReleasesTheLock(t *testing.T) {
	r := newRig()
	repeater := r.RunEvery(time.Second, nothing)
	for _, call := range []locktest.Call{
		{Name: "RunAt", Do: func() { r.RunAt(clock.Start, nil) }},
		{Name: "RunAfter", Do: func() { r.RunAfter(0, nil) }},
		{Name: "RunEvery", Do: func() { r.RunEvery(0, nothing) }},
		{Name: "Reset", Do: func() { r.Reset(repeater, 0) }},
	} {
		panics(call.Do)()
		if !r.unlocked() {
			t.Fatal(call.Name, "keeps the lock when the queue panics.\nThe rule: unlock by a defer.")
		}
	}
}

// unlocked is for a test with one goroutine.
func (s *Scheduler) unlocked() bool {
	if !s.mu.TryLock() {
		return false
	}
	s.mu.Unlock()
	return true
}

func TestOtherPeoplesCodeRunsWithNoLockHeld(t *testing.T) {
	var s *Scheduler
	unlocked := func(what string) func() {
		return func() {
			if !s.unlocked() {
				t.Error(what, "is called with the lock held.\nThe rule: unlock first, or it deadlocks when it calls the scheduler.")
			}
		}
	}
	s = New(queue.New(clock.NewManual(), heap.New()), unlocked("wakeup"))
	s.RunAfter(0, unlocked("a callback"))
	s.RunExpired()
}

// earlier holds ways to make a timer due in a second, given one that is due in an hour.
var earlier = []struct {
	name string
	do   func(*rig, queue.ID)
}{
	{"RunAfter(1s)", func(r *rig, _ queue.ID) { r.add(time.Second) }},
	{"Reset(1s)", func(r *rig, id queue.ID) { r.Reset(id, time.Second) }},
}

func TestNoWakeUpIsLost(t *testing.T) {
	for _, change := range earlier {
		locktest.Atomic(t, "Next asks the queue and writes wakeAt in one critical section, and an add reads wakeAt only once its timer is in.", func() locktest.Scene {
			r := newRig()
			id := r.add(time.Hour) // The driver has been woken, and now plans its sleep.
			var until timestamp.Timestamp
			return locktest.Scene{Lock: &r.mu, Calls: []locktest.Call{
				{Name: "Next", Do: func() { until = r.Next() }},
				{Name: change.name, Do: func() { change.do(r, id) }},
			}, Fault: func() string {
				if until > clock.Start.Add(time.Second) && r.wakeups.Load() < 2 {
					return fmt.Sprintf("The driver sleeps for %s, and nobody wakes it.", show(until))
				}
				return ""
			}}
		})
	}
}

func TestTwoAddsAtOnceWakeTheDriverOnce(t *testing.T) {
	locktest.Atomic(t, "wakeAt is tested and set to woken in one critical section.", func() locktest.Scene {
		r := newRig()
		add := locktest.Call{Name: "RunAfter", Do: func() { r.add(time.Second) }}
		return locktest.Scene{Lock: &r.mu, Calls: []locktest.Call{add, add}, Fault: func() string {
			if n := r.wakeups.Load(); n != 1 {
				return fmt.Sprintf("The driver is woken %d times, and not once.", n)
			}
			return ""
		}}
	})
}

func TestAOneShotRunsOrIsCancelledWhoeverComesFirst(t *testing.T) {
	locktest.Atomic(t, "Cancel's answer is the queue's, from the critical section that removes the timer.", func() locktest.Scene {
		r := newRig()
		id := r.add(0)
		var cancelled bool
		return locktest.Scene{Lock: &r.mu, Calls: []locktest.Call{
			{Name: "Cancel", Do: func() { cancelled = r.Cancel(id) }},
			{Name: "RunExpired", Do: func() { r.RunExpired() }},
		}, Fault: func() string {
			if ran := r.runs.Load() > 0; ran == cancelled {
				return fmt.Sprintf("Cancel returned %t, and the callback ran: %t.", cancelled, ran)
			}
			return ""
		}}
	})
}
