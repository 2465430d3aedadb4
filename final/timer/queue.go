package timer

import (
	"time"

	"example.com/timerlab/final/internal/core"
)

// ID names a timer. IDs can be compared with ==, and the zero ID is no timer.
//
// An ID is spent when its timer is cancelled, or when a one-shot's callback
// returns without the timer having been moved. Nothing revives it. Given a
// zero, spent or another queue's ID, every method reports false.
type ID core.ID

// Equal is ==, as a method for go-cmp and the like.
func (id ID) Equal(other ID) bool { return id == other }

// MaxTimers is the most timers that one Queue or Scheduler holds, in about
// 14 GB. Scheduling one more panics, and harms no other timer.
const MaxTimers = core.MaxTimers

// Queue is a set of timers for one goroutine. It has no lock and reads no
// clock. Callbacks may call any of its methods but RunExpired.
type Queue struct{ q core.Queue }

// NewQueue returns an empty Queue.
func NewQueue() *Queue { return new(Queue) }

// Add schedules fn at when and, unless interval is 0, at every interval after
// it. It panics if fn is nil or interval is negative.
func (q *Queue) Add(when Timestamp, interval time.Duration, fn func()) ID {
	return ID(q.q.Add(core.Time(when), interval, fn))
}

// Cancel removes a pending timer, even one that is due later in the pass under
// way. It reports false for a one-shot whose callback has started.
func (q *Queue) Cancel(id ID) bool { return q.q.Cancel(core.ID(id)) }

// ResetAt moves a timer to when. A repeater keeps its interval, and counts from
// there. A one-shot's callback may move its own timer, to run again, so true does
// not mean that the old run was prevented: Deadline tells that, as a [Timer] does
// on a Scheduler.
func (q *Queue) ResetAt(id ID, when Timestamp) bool { return q.q.ResetAt(core.ID(id), core.Time(when)) }

// Deadline returns when a pending timer is next due, or false if id names none.
func (q *Queue) Deadline(id ID) (Timestamp, bool) {
	when, ok := q.q.Deadline(core.ID(id))
	return Timestamp(when), ok
}

// Next returns when to call RunExpired, or false if no timer will ever be due.
// That is the earliest deadline, and never later. It can be earlier once for
// each cancel or move, and a pass at that time then runs nothing.
func (q *Queue) Next() (Timestamp, bool) { return reachable(q.q.Next()) }

// reachable hides a deadline that never comes, which a driver would chase for ever.
func reachable(next core.Time) (Timestamp, bool) {
	if next.IsNever() {
		return Timestamp{}, false
	}
	return Timestamp(next), true
}

// RunExpired runs the timers that are due at now, and returns how many ran. A
// repeater runs once, however late, and next at its first tick after now.
// RunExpired panics if it is called from a callback.
func (q *Queue) RunExpired(now Timestamp) int { return q.q.RunExpired(core.Time(now)) }

// Len returns the number of pending timers. A running one-shot is not one.
func (q *Queue) Len() int { return q.q.Len() }
