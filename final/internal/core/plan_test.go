package core

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// simulatedLoop follows Plan as an event loop does, on a clock that it moves.
type simulatedLoop struct {
	Scheduler
	now    Time
	sleeps int
}

const testBudget = 256

func newSimulatedLoop(slack bool) *simulatedLoop {
	l := &simulatedLoop{now: Origin()}
	l.Init(Config{Clock: func() Time { return l.now }, Wakeup: func() {}, Planned: true, Slack: slack})
	l.queue.RunExpired(l.now) // This brings the cursor up to date.
	return l
}

// drain runs until no timer is left. Each turn takes 1 µs.
func (l *simulatedLoop) drain() {
	for l.Len() > 0 {
		if plan := l.Plan(); plan.ns > l.now.ns {
			l.now = plan
			l.sleeps++
		}
		l.Step(l.now, testBudget)
		l.now = l.now.Add(time.Microsecond)
	}
}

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

func TestATimerPastTheLimitIsRefusedAndHarmsNoOther(t *testing.T) {
	defer func(was uint32) { maxTimers = was }(maxTimers)
	maxTimers = 3
	var q Queue
	l, ran := newSimulatedLoop(true), 0
	for name, add := range map[string]func(){
		"Queue":     func() { q.Add(l.now, 0, func() { ran++ }) },
		"Scheduler": func() { l.RunAfter(0, func() { ran++ }) },
	} {
		for range 2 { // Firing makes room again.
			ran = 0
			refusal := func() (message string) {
				defer func() { message, _ = recover().(string) }()
				for range 4 {
					add()
				}
				return ""
			}()
			l.drain()
			q.RunExpired(l.now)
			if diff := cmp.Diff("timer: more than 3 timers in one queue", refusal); diff != "" || ran != 3 {
				t.Errorf("%s: ran %d of 3; the panic (-want +got):\n%s", name, ran, diff)
			}
		}
	}
}

func TestIDsStayUniqueAndOrderedAcrossSequenceBlocks(t *testing.T) {
	var q, other Queue
	var order []int
	q.Add(Origin(), 0, func() { order = append(order, 0) })
	foreign := other.Add(Origin(), 0, func() {})
	q.seq = q.seq - q.seq%seqBlock + seqBlock - 2
	for i := 1; i < 6; i++ {
		if id := q.Add(Origin(), 0, func() { order = append(order, i) }); id.seq() == foreign.seq() {
			t.Fatalf("two queues gave out sequence number %d", id.seq())
		}
	}
	q.RunExpired(Origin())
	if diff := cmp.Diff([]int{0, 1, 2, 3, 4, 5}, order); diff != "" {
		t.Errorf("order (-want +got):\n%s", diff)
	}
}
