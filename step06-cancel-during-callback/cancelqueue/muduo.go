// Package cancelqueue lets a callback cancel a timer of the running batch. Such
// a timer is in neither of the set's containers, so the cancel is written down,
// and honoured later.
//
//	set --GetExpired--> batch --run--> reset --repeaters--> set
//
// Muduo looks in cancelingTimers only in reset. Queue also looks before each run.
package cancelqueue

import (
	"maps"
	"slices"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step05-set-and-active/timerset"
)

// Muduo is the queue as muduo has it. A cancelled repeater never comes back,
// but a timer that is already in the batch runs even if cancelled; Queue fixes
// that. Only one goroutine may use it. An error from any method is the alarm's.
type Muduo struct {
	clock clock.Clock
	alarm alarm.Alarm
	set   *timerset.Set

	// These three are empty between batches.
	expired              []*timer.Timer       // the batch
	callingExpiredTimers bool                 // its callbacks are running
	cancelingTimers      map[timerset.ID]bool // cancels that the set could not serve
}

// NewMuduo returns an empty queue. The caller must call HandleRead whenever a
// rings.
func NewMuduo(c clock.Clock, a alarm.Alarm) *Muduo {
	return &Muduo{clock: c, alarm: a, set: timerset.New(), cancelingTimers: map[timerset.ID]bool{}}
}

// Add takes charge of t, and resets the alarm if t is the new earliest timer.
func (q *Muduo) Add(t *timer.Timer) error {
	if earliestChanged := q.set.Insert(t); earliestChanged {
		return q.alarm.Reset(t.Expiration())
	}
	return nil
}

// Cancel removes a waiting timer. If there is none with this id and callbacks
// are running, the timer may be in the batch, so id goes in cancelingTimers. At
// any other time an unknown id has finished, and is ignored.
func (q *Muduo) Cancel(id timerset.ID) {
	if !q.set.Remove(id) && q.callingExpiredTimers {
		q.cancelingTimers[id] = true
	}
}

// HandleRead serves a ringing alarm, and runs every timer in the batch.
func (q *Muduo) HandleRead() error {
	return q.handleRead(func(t *timer.Timer) { t.Run() })
}

// handleRead reads the alarm, and the clock once; moves every due timer into
// q.expired; passes each to run, with callingExpiredTimers set; and calls reset.
func (q *Muduo) handleRead(run func(*timer.Timer)) error {
	if err := q.alarm.Read(); err != nil {
		return err
	}
	now := q.clock.Now()
	q.expired = q.set.GetExpired(now)

	q.callingExpiredTimers = true
	for _, t := range q.expired {
		run(t)
	}
	q.callingExpiredTimers = false

	return q.reset(now)
}

// reset restarts the batch's repeaters from now and puts them back, except those
// in cancelingTimers. It empties the batch and cancelingTimers, and then sets
// the alarm just once, for the earliest timer if there is one.
func (q *Muduo) reset(now timestamp.Timestamp) error {
	for _, t := range q.expired {
		if t.Repeat() && !q.cancelingTimers[timerset.IDOf(t)] {
			t.Restart(now)
			q.set.Insert(t)
		}
	}
	q.expired = nil
	clear(q.cancelingTimers)
	if earliest, ok := q.set.Earliest(); ok {
		return q.alarm.Reset(earliest)
	}
	return nil
}

// The rest of this file arrives finished.

// Len returns the number of timers in the set.
func (q *Muduo) Len() int { return q.set.Len() }

// A Snapshot is a copy of a queue's containers, for looking at.
type Snapshot struct {
	timerset.Snapshot
	Expired   []*timer.Timer
	Calling   bool
	Canceling []timerset.ID // ascending
}

// Snapshot copies the set, the batch, the flag and the canceling set. A callback
// may call it.
func (q *Muduo) Snapshot() Snapshot {
	return Snapshot{
		Snapshot:  q.set.Snapshot(),
		Expired:   slices.Clone(q.expired),
		Calling:   q.callingExpiredTimers,
		Canceling: slices.Sorted(maps.Keys(q.cancelingTimers)),
	}
}
