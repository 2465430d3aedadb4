package alarmtest_test

import (
	"cmp"
	"slices"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
)

// A design uses a freedom that the rules leave. The zero design is step 04's.
type design string

const (
	armsAsItGoes  design = "sets the alarm after each callback of a batch"
	parksTheAlarm design = "never reads the alarm, and sets it for timestamp.Never when no timer is left"
	newestFirst   design = "runs equal deadlines newest first"
)

// A bug is named by the rule that it breaks.
type bug string

const (
	armsOnlyWhenEmpty      bug = "a new earliest timer does not move the alarm (rule 1)"
	movesToTheOldDeadline  bug = "a new earliest timer resets the alarm, but not to its own deadline (rule 1)"
	movesTooFar            bug = "a new earliest timer moves the alarm to before its deadline (rule 1)"
	resetsOnATie           bug = "some adds that leave the earliest deadline as it was reset the alarm (rule 2)"
	resetsOnALaterOne      bug = "adding a later timer resets the alarm (rule 2)"
	rearmsOnlyForRepeaters bug = "some batches leave the alarm off though timers remain (rule 3)"
	rearmsForTheLast       bug = "some batches set the alarm for a timer that is not the earliest (rule 3)"
	rearmsEarly            bug = "some batches set the alarm for before the earliest timer (rule 3)"
	rearmsTooSoon          bug = "the alarm overlooks a repeater that has just run (rule 4)"
	repeatsEarly           bug = "the alarm is set for before a repeater's next run (rule 4)"
)

// A queue is right, unless it has a bug.
type queue struct {
	design design
	bug    bug
	clock  clock.Clock
	alarm  alarm.Alarm
	timers []*timer.Timer // earliest first
}

func (q *queue) insert(t *timer.Timer) {
	if q.design == newestFirst {
		q.timers = slices.Insert(q.timers, 0, t)
	} else {
		q.timers = append(q.timers, t)
	}
	slices.SortStableFunc(q.timers, func(a, b *timer.Timer) int { return cmp.Compare(a.Expiration(), b.Expiration()) })
}

func (q *queue) Add(t *timer.Timer) error {
	when := t.Expiration()
	if len(q.timers) == 0 {
		q.insert(t)
		return q.alarm.Reset(when)
	}
	old := q.timers[0].Expiration()
	q.insert(t)
	switch {
	case q.bug == armsOnlyWhenEmpty:
	case q.bug == movesToTheOldDeadline && when < old, q.bug == resetsOnATie && when == old, q.bug == resetsOnALaterOne && when > old:
		return q.alarm.Reset(old)
	case q.bug == movesTooFar && when < old:
		return q.alarm.Reset(when.Add(-time.Microsecond))
	case when < old:
		return q.alarm.Reset(when)
	}
	return nil
}

func (q *queue) HandleRead() error {
	if q.design != parksTheAlarm {
		if err := q.alarm.Read(); err != nil {
			return err
		}
	}
	now := q.clock.Now()
	var batch, repeaters []*timer.Timer
	for len(q.timers) > 0 && q.timers[0].Expiration() <= now {
		batch, q.timers = append(batch, q.timers[0]), q.timers[1:]
	}
	for _, t := range batch {
		t.Run()
		if t.Repeat() {
			t.Restart(now)
			repeaters = append(repeaters, t)
			q.insert(t)
		}
		if q.design == armsAsItGoes {
			if err := q.arm(q.timers); err != nil {
				return err
			}
		}
	}
	return q.rearm(batch, repeaters)
}

// rearm sets the alarm after a batch, which has put these repeaters back.
func (q *queue) rearm(batch, repeaters []*timer.Timer) error {
	putBack := func(t *timer.Timer) bool { return slices.Contains(repeaters, t) }
	if len(q.timers) > 0 {
		onlyOneShots := batch != nil && repeaters == nil
		switch {
		case q.bug == rearmsOnlyForRepeaters && repeaters == nil:
			return nil
		case q.bug == rearmsForTheLast && onlyOneShots:
			return q.arm(q.timers[len(q.timers)-1:])
		case q.bug == rearmsEarly && onlyOneShots, q.bug == repeatsEarly && putBack(q.timers[0]):
			return q.alarm.Reset(q.timers[0].Expiration().Add(-time.Microsecond))
		case q.bug == rearmsTooSoon:
			return q.arm(slices.DeleteFunc(slices.Clone(q.timers), putBack))
		}
	}
	return q.arm(q.timers)
}

// arm sets the alarm for the first of timers.
func (q *queue) arm(timers []*timer.Timer) error {
	switch {
	case len(timers) > 0:
		return q.alarm.Reset(timers[0].Expiration())
	case q.design == parksTheAlarm:
		return q.alarm.Reset(timestamp.Never)
	}
	return nil
}
