// Package treequeue is step 04's queue with a timerset in place of the list. It
// adds and cancels in O(log N) steps.
package treequeue

import (
	"slices"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step05-set-and-active/timerset"
)

// A Queue holds timers until they are due or cancelled. Only one goroutine may
// use it. An error from any method is the alarm's.
type Queue struct {
	clock   clock.Clock
	alarm   alarm.Alarm
	set     *timerset.Set
	expired []*timer.Timer // the batch that HandleRead is running, if any
}

// New returns an empty queue. The caller must call HandleRead whenever a rings.
func New(c clock.Clock, a alarm.Alarm) *Queue {
	return &Queue{clock: c, alarm: a, set: timerset.New()}
}

// Add takes charge of t, and resets the alarm if t is the new earliest timer.
func (q *Queue) Add(t *timer.Timer) error {
	if earliestChanged := q.set.Insert(t); earliestChanged {
		return q.alarm.Reset(t.Expiration())
	}
	return nil
}

// Cancel removes a waiting timer, and leaves the alarm alone. It ignores an id
// that is not in the set.
func (q *Queue) Cancel(id timerset.ID) {
	q.set.Remove(id)
}

// HandleRead serves a ringing alarm. It reads the alarm, and the clock once;
// moves every due timer into q.expired; runs them in order; and calls reset.
func (q *Queue) HandleRead() error {
	if err := q.alarm.Read(); err != nil {
		return err
	}
	now := q.clock.Now()
	q.expired = q.set.GetExpired(now)
	for _, t := range q.expired {
		t.Run()
	}
	return q.reset(now)
}

// reset restarts the batch's repeaters from now and puts them back, empties the
// batch, and then sets the alarm just once, for the earliest timer if there is one.
func (q *Queue) reset(now timestamp.Timestamp) error {
	for _, t := range q.expired {
		if t.Repeat() {
			t.Restart(now)
			q.set.Insert(t)
		}
	}
	q.expired = nil
	if earliest, ok := q.set.Earliest(); ok {
		return q.alarm.Reset(earliest)
	}
	return nil
}

// The rest of this file arrives finished.

// Len returns the number of timers in the set.
func (q *Queue) Len() int { return q.set.Len() }

// A Snapshot is a copy of a queue's containers, for looking at.
type Snapshot struct {
	timerset.Snapshot
	Expired []*timer.Timer
}

// Snapshot copies the set and the batch. A callback may call it.
func (q *Queue) Snapshot() Snapshot {
	return Snapshot{Snapshot: q.set.Snapshot(), Expired: slices.Clone(q.expired)}
}
