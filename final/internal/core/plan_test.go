package core

import (
	"testing"
	"time"
)

// simulatedLoop follows Plan as an event loop does, on a clock that it moves.
type simulatedLoop struct {
	Scheduler
	now    Time
	sleeps int
}

func newSimulatedLoop(slack bool) *simulatedLoop {
	l := &simulatedLoop{now: Origin()}
	l.Init(Config{Clock: func() Time { return l.now }, Wakeup: func() {}, Slack: slack})
	l.queue.RunExpired(l.now.Add(-time.Millisecond)) // This brings the cursor up to date.
	return l
}

// drain runs until no timer is left. Each turn takes 1 µs.
func (l *simulatedLoop) drain() {
	for l.Len() > 0 {
		if plan := l.Plan(); plan.ns > l.now.ns {
			l.now = plan
			l.sleeps++
		}
		l.Step(l.now)
		l.now = l.now.Add(time.Microsecond)
	}
}

// Limit: slack.
func TestDenseTimersShareWakeUpsWithinTheirSlack(t *testing.T) {
	const timers, gap = 5000, 20 * time.Microsecond
	for _, c := range []struct {
		name                     string
		slack, at                bool
		minSleeps, maxSleeps     int
		delay, allowedLateByPlan time.Duration
	}{
		{"after 500 ms", true, false, 150, 230, 500 * time.Millisecond, 600 * time.Microsecond},
		{"after an hour", true, false, 95, 200, time.Hour, time.Millisecond},
		{"at an instant", true, true, timers - 100, timers + 10, time.Hour, 0},
		{"spinning", false, false, timers - 100, timers + 10, time.Hour, 0},
	} {
		l := newSimulatedLoop(c.slack)
		var worst time.Duration
		for i := range timers {
			delay := c.delay + time.Duration(i)*gap
			deadline := l.now.Add(delay)
			fn := func() { worst = max(worst, l.now.Sub(deadline)) }
			if c.at {
				l.RunAt(deadline, fn)
			} else {
				l.RunAfter(delay, fn)
			}
		}
		l.drain()
		if l.sleeps < c.minSleeps || l.sleeps > c.maxSleeps || worst > c.allowedLateByPlan+5*time.Microsecond {
			t.Errorf("%+v: slept %d times, and was up to %v late", c, l.sleeps, worst)
		}
	}
}

// Guarantee 8.
func TestALoneTimerRunsOnTimeAfterAHandfulOfWakeUps(t *testing.T) {
	for delay := time.Microsecond; delay < 100*365*24*time.Hour/3; delay *= 3 {
		l := newSimulatedLoop(true)
		var ranAt Time
		l.RunAfter(delay, func() { ranAt = l.now })
		l.drain()
		if late := ranAt.Sub(Origin().Add(delay)); late != 0 || l.sleeps > levels {
			t.Errorf("a delay of %v ran %v late, after %d sleeps", delay, late, l.sleeps)
		}
	}
}

// Guarantee 7.
func TestACrowdedBucketIsEmptiedAheadOfNeed(t *testing.T) {
	l := newSimulatedLoop(false)
	var late time.Duration
	deadline := l.now.Add(time.Minute)
	l.RunAt(deadline, func() { late = l.now.Sub(deadline) })
	for i := range 100_000 {
		l.RunAfter(time.Minute+time.Duration(i)*10*time.Microsecond, func() {})
	}
	l.drain()
	if late != 0 {
		t.Errorf("the first timer waited %v for its bucket to be refiled", late)
	}
}

// Guarantees 7 and 8.
func TestACrowdBehindTheNextTimerStillWakesTheLoop(t *testing.T) {
	l := newSimulatedLoop(true)
	l.RunAfter(60*time.Millisecond, func() {})
	first := l.Plan()
	// These are due later, but their bucket is wide and ripens sooner.
	for range (ringSize + 1) * blockSize {
		l.RunAfter(70*time.Millisecond, func() {})
	}
	if plan := l.Plan(); plan.Compare(first) >= 0 {
		t.Errorf("the loop still sleeps for %v", plan.Sub(l.now))
	}
}

// Limit: slack.
func TestNoTimerAnywhereInTheHeapLosesItsExactness(t *testing.T) {
	const timers = 30
	for strict := 1; strict < timers; strict++ {
		l := newSimulatedLoop(true)
		var ids []ID
		for i := range timers {
			ids = append(ids, l.RunAfter(time.Hour+time.Duration(i), func() {}))
		}
		// Moving timers that are near files them in the heap, not the lane.
		l.now = l.now.Add(time.Hour - time.Microsecond)
		l.Step(l.now)
		for i, id := range ids {
			l.ResetFromStart(id, time.Hour+time.Duration(i))
		}
		want := Origin().Add(time.Hour + time.Duration(strict))
		l.ResetAt(ids[strict], want)
		if plan := l.Plan(); plan != want {
			t.Errorf("timer %d waits %v", strict, plan.Sub(want))
		}
	}
}
