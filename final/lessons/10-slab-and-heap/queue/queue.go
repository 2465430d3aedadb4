// Package queue is a timer queue for one goroutine. A slab holds the timers,
// and an Order says which is next. Its calls have the names and the meanings
// that they have in the finished library.
//
//	              Take                  the callback ends
//	pending ────────────────▶ running ───────────────────▶ spent
//	 │   ▲                       │                           ▲
//	 │   └───────────────────────┘ Reset, ResetAt            │
//	 └───────────────────────────────────────────────────────┘ Cancel
//
// That is a one-shot's life. A repeater is pending until it is cancelled.
package queue

import (
	"time"

	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/final/lessons/10-slab-and-heap/slab"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
)

// An ID names a timer of one queue. Given an ID that is zero or spent, every
// call reports false and changes nothing.
type ID = slab.ID

// An Order holds an entry for each waiting timer, and gives them back by
// deadline and then by sequence number. A *heap.Heap is one.
type Order interface {
	// Set makes e the entry of its slot, in place of any that the slot had.
	Set(e heap.Entry)
	// Remove takes out a slot's entry, if it has one.
	Remove(slot int)
	// Due returns the first entry, if it is due at now, and leaves it in.
	Due(now timestamp.Timestamp) (heap.Entry, bool)
	// Next returns when to call Due, or timestamp.Never if there is no entry.
	// That is never after the earliest deadline, but it may be before.
	Next() timestamp.Timestamp
}

// A timer is what the slab holds.
type timer struct {
	fn       func()
	when     timestamp.Timestamp
	seq      uint64        // new with each deadline, so that equal deadlines are first come, first served
	delay    time.Duration // what Refresh gives it again; a repeater's interval
	hasDelay bool          // false for a timer from RunAt, until it is Reset
	repeats  bool
	pending  bool // false only for a one-shot that has been taken, and not moved since
}

// A Queue is a set of timers. It has no lock. A callback may call any method
// but those that make a pass.
type Queue struct {
	clock   clock.Clock
	timers  slab.Slab[timer]
	order   Order  // has an entry for each pending timer that is not held
	lastSeq uint64 // the last sequence number given out
	pending int    // how many timers are pending
	pass    pass
}

// New returns an empty queue. order must be empty too.
func New(c clock.Clock, order Order) *Queue { return &Queue{clock: c, order: order} }

// RunAt schedules fn to run once, at when.
func (q *Queue) RunAt(when timestamp.Timestamp, fn func()) ID {
	return q.add(when, timer{fn: fn})
}

// RunAfter schedules fn to run once, after d, which may be zero or negative.
func (q *Queue) RunAfter(d time.Duration, fn func()) ID {
	return q.add(q.clock.Now().Add(d), timer{fn: fn, delay: d, hasDelay: true})
}

// RunEvery schedules fn at every multiple of d from now. It panics unless d is positive.
func (q *Queue) RunEvery(d time.Duration, fn func()) ID {
	mustBeInterval(d)
	return q.add(q.clock.Now().Add(d), timer{fn: fn, delay: d, hasDelay: true, repeats: true})
}

// Cancel removes a pending timer, even one that is due later in the pass under
// way. It reports false if id names no pending timer.
func (q *Queue) Cancel(id ID) bool {
	t := q.timers.Find(id)
	if t == nil || !t.pending {
		return false
	}
	q.order.Remove(id.Slot)
	q.timers.Remove(id)
	q.pending--
	return true
}

// Refresh gives a pending timer its delay again, from now. It reports false if
// id names no pending timer, or one that has no delay.
func (q *Queue) Refresh(id ID) bool {
	t := q.timers.Find(id)
	if t == nil || !t.pending || !t.hasDelay {
		return false
	}
	q.schedule(id, t, q.clock.Now().Add(t.delay))
	return true
}

// Reset gives a timer a new delay or interval, from now. A one-shot whose
// callback is running then runs again. It reports false if id names no timer,
// and panics, with nothing changed, if a repeater's d is not positive.
func (q *Queue) Reset(id ID, d time.Duration) bool {
	t := q.timers.Find(id)
	if t == nil {
		return false
	}
	if t.repeats {
		mustBeInterval(d)
	}
	t.delay, t.hasDelay = d, true
	q.schedule(id, t, q.clock.Now().Add(d))
	return true
}

// ResetAt is like Reset, but moves the timer to when, and keeps its delay or interval.
func (q *Queue) ResetAt(id ID, when timestamp.Timestamp) bool {
	t := q.timers.Find(id)
	if t == nil {
		return false
	}
	q.schedule(id, t, when)
	return true
}

// Deadline returns when a timer is next due, or false if id names no pending timer.
func (q *Queue) Deadline(id ID) (timestamp.Timestamp, bool) {
	t := q.timers.Find(id)
	if t == nil || !t.pending {
		return timestamp.Invalid, false
	}
	return t.when, true
}

// add stores a new timer, which is not yet pending, and schedules it. It panics
// with "queue: nil callback", before any change, if t has none.
func (q *Queue) add(when timestamp.Timestamp, t timer) ID {
	if t.fn == nil {
		panic("queue: nil callback")
	}
	id := q.timers.Add(t)
	q.schedule(id, q.timers.Find(id), when)
	return id
}

// schedule makes t, whose ID is id, pending at when, behind all others with that
// deadline. If the pass under way would reach it, it is held for the next pass:
// otherwise a timer that kept adding itself would never let this one end.
func (q *Queue) schedule(id ID, t *timer, when timestamp.Timestamp) {
	if !t.pending {
		t.pending = true
		q.pending++
	}
	q.lastSeq++
	t.when, t.seq = when, q.lastSeq
	if q.pass.open && when <= q.pass.time {
		q.order.Remove(id.Slot)
		q.pass.held = append(q.pass.held, id)
		return
	}
	q.order.Set(heap.Entry{When: t.when, Seq: t.seq, Slot: id.Slot})
}

// mustBeInterval panics with "queue: interval is not positive" unless d is.
func mustBeInterval(d time.Duration) {
	if d <= 0 {
		panic("queue: interval is not positive")
	}
}

// The rest of this file arrives finished.

// Len returns the number of pending timers.
func (q *Queue) Len() int { return q.pending }

// Next returns when to begin the next pass, or timestamp.Never if no timer is
// pending. It may be early, but never late. Ask between passes.
func (q *Queue) Next() timestamp.Timestamp { return q.order.Next() }
