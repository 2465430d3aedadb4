// Package canceling keeps the cancels that arrive while a batch is running.
package canceling

import (
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step05-set-and-active/timerset"
)

// A Queue is step 06's queue without the alarm: its caller brings the time.
type Queue struct {
	set       *timerset.Set
	canceling Canceling
}

// NewQueue returns an empty queue.
func NewQueue() *Queue { return &Queue{set: timerset.New()} }

// Add takes charge of t.
func (q *Queue) Add(t *timer.Timer) { q.set.Insert(t) }

// Cancel stops a timer, wherever it is.
func (q *Queue) Cancel(id timerset.ID) {
	if !q.set.Remove(id) {
		q.canceling.Note(id)
	}
}

// RunExpired runs the timers that are due at now, and puts the repeaters back.
func (q *Queue) RunExpired(now timestamp.Timestamp) {
	q.canceling.Begin()
	defer q.canceling.End()
	batch := q.set.GetExpired(now)
	for _, t := range batch {
		if !q.canceling.Has(timerset.IDOf(t)) {
			t.Run()
		}
	}
	for _, t := range batch {
		if t.Repeat() && !q.canceling.Has(timerset.IDOf(t)) {
			t.Restart(now)
			q.set.Insert(t)
		}
	}
}
