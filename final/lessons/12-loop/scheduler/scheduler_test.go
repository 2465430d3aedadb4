package scheduler

import (
	"testing"

	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/rules"
	"example.com/timerlab/final/lessons/10-slab-and-heap/queue"
	"example.com/timerlab/final/lessons/11-wheel/wheel"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
)

func subject(wakeup func()) rules.Lesson {
	return rules.Of(New(queue.New(clock.System{}, wheel.New(timestamp.Now())), wakeup))
}

func TestTheRulesForAWakeUp(t *testing.T) { rules.CheckWakeup(t, subject) }

func TestTheQueuesRules(t *testing.T) {
	rules.Check(t, func(*testing.T) rules.Lesson { return subject(nothing) })
}

func TestRunExpiredCountsItsCallbacks(t *testing.T) {
	r := newRig()
	r.add(0)
	r.add(0)
	r.add(1)
	check.Equal(t, "RunExpired, with two of three timers due", 2, r.RunExpired())
}
