// Package listqueue runs any number of timers on one alarm, by keeping them in
// order and setting the alarm for the first.
//
//	alarm --> [10ms] [20ms] [20ms] [50ms]
package listqueue

import (
	"slices"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
)

// A Queue holds timers until they are due. Only one goroutine may use it.
// An error from any method is the alarm's, and means that timers may not fire.
type Queue struct {
	clock   clock.Clock
	alarm   alarm.Alarm
	timers  []*timer.Timer // earliest first; equal deadlines in order of arrival
	expired []*timer.Timer // the batch that HandleRead is running, if any
}

// New returns an empty queue. The caller must call HandleRead whenever a rings.
func New(c clock.Clock, a alarm.Alarm) *Queue {
	return &Queue{clock: c, alarm: a}
}

// Add takes charge of t. It resets the alarm only if t is the new earliest
// timer, because resetting costs a system call.
func (q *Queue) Add(t *timer.Timer) error {
	if earliestChanged := q.insert(t); earliestChanged {
		return q.alarm.Reset(t.Expiration())
	}
	return nil
}

// insert puts t behind every timer that is due no later, and reports whether
// that place is the front.
func (q *Queue) insert(t *timer.Timer) (earliestChanged bool) {
	// Search from the back, where a new timer most often belongs.
	i := len(q.timers)
	for i > 0 && q.timers[i-1].Expiration() > t.Expiration() {
		i--
	}
	q.timers = slices.Insert(q.timers, i, t)
	return i == 0
}

// HandleRead serves a ringing alarm. It reads the alarm, and the clock once;
// moves every due timer into q.expired; runs them in order; and calls reset.
func (q *Queue) HandleRead() error {
	if err := q.alarm.Read(); err != nil {
		return err
	}
	now := q.clock.Now()
	// The batch leaves the list before any of it runs, so that a callback can
	// add timers without disturbing this loop.
	q.expired = q.getExpired(now)
	for _, t := range q.expired {
		t.Run()
	}
	return q.reset(now)
}

// getExpired removes and returns the timers that are due at or before now.
func (q *Queue) getExpired(now timestamp.Timestamp) []*timer.Timer {
	n := 0
	for n < len(q.timers) && q.timers[n].Expiration() <= now {
		n++
	}
	expired := slices.Clone(q.timers[:n])
	clear(q.timers[:n]) // or the array would keep them from being collected
	q.timers = q.timers[n:]
	return expired
}

// reset restarts the batch's repeaters from now and puts them back, empties the
// batch, and then sets the alarm just once, for the earliest timer if there is one.
func (q *Queue) reset(now timestamp.Timestamp) error {
	for _, t := range q.expired {
		if t.Repeat() {
			t.Restart(now)
			q.insert(t)
		}
	}
	q.expired = nil
	if len(q.timers) == 0 {
		return nil
	}
	return q.alarm.Reset(q.timers[0].Expiration())
}

// Remove searches the list for t, takes it out, and reports whether it was
// there. It leaves the alarm alone: ringing for nothing does no harm.
func (q *Queue) Remove(t *timer.Timer) bool {
	i := slices.Index(q.timers, t)
	if i < 0 {
		return false
	}
	q.timers = slices.Delete(q.timers, i, i+1)
	return true
}

// The rest of this file arrives finished.

// Len returns the number of timers in the list.
func (q *Queue) Len() int { return len(q.timers) }

// A Snapshot is a copy of a queue's containers, for looking at.
type Snapshot struct {
	Timers  []*timer.Timer
	Expired []*timer.Timer
}

// Snapshot copies the list and the batch. A callback may call it.
func (q *Queue) Snapshot() Snapshot {
	return Snapshot{Timers: slices.Clone(q.timers), Expired: slices.Clone(q.expired)}
}
