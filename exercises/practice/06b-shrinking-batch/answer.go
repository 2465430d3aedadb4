// Package shrinking is a timer queue that cancels by shortening the batch.
package shrinking

import (
	"slices"

	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step05-set-and-active/timerset"
)

// A Queue has no alarm: its caller brings the time.
type Queue struct {
	set     *timerset.Set
	rest    []*timer.Timer // the timers of the batch that have yet to start
	running *timer.Timer   // the one whose callback is running, unless cancelled
}

// New returns an empty queue.
func New() *Queue { return &Queue{set: timerset.New()} }

// Add takes charge of t.
func (q *Queue) Add(t *timer.Timer) { q.set.Insert(t) }

// Cancel stops a timer, and reports whether it would have run again.
func (q *Queue) Cancel(id timerset.ID) bool {
	if q.set.Remove(id) {
		return true
	}
	hasID := func(t *timer.Timer) bool { return timerset.IDOf(t) == id }
	if len(q.rest) > 0 {
		i := slices.IndexFunc(q.rest, hasID)
		q.rest = slices.Delete(q.rest, i, i+1)
		return true
	}
	if q.running != nil && hasID(q.running) && q.running.Repeat() {
		q.running = nil
		return true
	}
	return false
}

// RunExpired runs the timers that are due at now.
func (q *Queue) RunExpired(now timestamp.Timestamp) {
	due := q.set.GetExpired(now)
	for i, t := range due {
		q.rest = slices.Clone(due[i+1:])
		q.run(t, now)
	}
}

// run runs t and, if it is a repeater that was not cancelled, puts it back.
func (q *Queue) run(t *timer.Timer, now timestamp.Timestamp) {
	q.running = t
	t.Run()
	if q.running != nil && t.Repeat() {
		t.Restart(now)
		q.set.Insert(t)
	}
	q.running = nil
}
