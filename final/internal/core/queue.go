package core

import (
	"fmt"
	"time"
)

// MaxTimers is the most timers that one queue holds.
const MaxTimers = 1 << 28

var maxTimers uint32 = MaxTimers // a variable, so that a test can reach it

// Queue is muduo's TimerQueue. The zero Queue is ready, has no lock and reads no clock.
type Queue struct {
	active  slab
	pending int    // timers that are waiting to run
	seq     uint64 // the last sequence number given out
	extras  extras
	pass    pass
	ordered orderedSet
}

// Add schedules fn at when, and then every interval if that is not zero.
func (q *Queue) Add(when Time, interval time.Duration, fn func()) ID {
	mustCallback(fn != nil)
	kind := exact // A Queue has no clock, so all its deadlines are given as instants.
	if interval != 0 {
		mustInterval(interval)
		kind |= repeats | hasDelay
	}
	return q.add(when, interval, kind, fn)
}

// Cancel removes a timer that has yet to run, and reports whether there was one.
func (q *Queue) Cancel(id ID) bool {
	n := q.active.find(id)
	if n == nil {
		return q.active.takeDropped(id)
	}
	if n.state != pending {
		return false
	}
	q.pending--
	q.ordered.remove(n)
	q.end(id.slot, n)
	return true
}

// ResetAt moves a timer, and reports whether id was live.
func (q *Queue) ResetAt(id ID, when Time) bool {
	n := q.active.find(id)
	if n == nil {
		return false
	}
	n.flags |= exact
	q.arm(n, when)
	q.ordered.update(id.slot, n)
	return true
}

// setDelay gives a timer the delay d, which ends at when, and reports whether id was live.
func (q *Queue) setDelay(id ID, when Time, d time.Duration) bool {
	n := q.active.find(id)
	if n == nil {
		return false
	}
	// Comparing the delays first keeps the branch predictable when they are random.
	isKeepAlive := d == n.delay && when.ns >= n.when
	n.delay = d
	n.flags = n.flags&^exact | hasDelay
	q.arm(n, when)
	if isKeepAlive {
		q.ordered.updateLater(id.slot, n)
	} else {
		q.ordered.update(id.slot, n)
	}
	return true
}

// delay returns a pending timer's delay, or false if it has none.
func (q *Queue) delay(id ID) (time.Duration, bool) {
	n := q.active.find(id)
	if n == nil || n.state != pending || n.flags&hasDelay == 0 {
		return 0, false
	}
	return n.delay, true
}

// delayBegan returns when a timer's delay began, or false if it has none.
func (q *Queue) delayBegan(id ID) (Time, bool) {
	n := q.active.find(id)
	if n == nil || n.flags&hasDelay == 0 {
		return Time{}, false
	}
	return Time{n.when}.Add(-n.delay), true
}

// isRepeater reports whether id names a pending repeater.
func (q *Queue) isRepeater(id ID) bool {
	n := q.active.find(id)
	return n != nil && n.state == pending && n.flags&repeats != 0
}

// Deadline returns when a pending timer is due, and whether there is one.
func (q *Queue) Deadline(id ID) (Time, bool) {
	n := q.active.find(id)
	if n == nil || n.state != pending {
		return Time{}, false
	}
	return Time{n.when}, true
}

// Next returns a time no later than the earliest deadline.
func (q *Queue) Next() Time {
	if q.pending == 0 {
		return Never()
	}
	return Time{q.ordered.earliest()}
}

// Len returns the number of pending timers.
func (q *Queue) Len() int { return q.pending }

// init readies the zero Queue, and does nothing to any other.
func (q *Queue) init() {
	if q.active.queue == 0 {
		q.active.queue = newQueueNumber()
		q.ordered.init(&q.active)
	}
}

// number returns what all the Queue's IDs have in common.
func (q *Queue) number() uint32 { return q.active.queue }

// armings returns how often a timer has been added, moved or re-armed.
func (q *Queue) armings() uint64 { return q.seq }

// setTime lets the Queue file timers by how far off they really are, however
// long ago its last pass was.
func (q *Queue) setTime(now Time) { q.ordered.setTime(now.ns) }

func (q *Queue) full() bool { return !q.active.hasFree() && q.active.lastSlot >= maxTimers }

// add makes a pending timer in a free slot, and returns its ID.
func (q *Queue) add(when Time, delay time.Duration, kind flags, fn func()) ID {
	if !q.active.hasFree() {
		q.grow()
	}
	slot, n := q.active.alloc()
	n.delay = delay
	n.flags = kind
	n.fn = fn
	q.arm(n, when)
	q.ordered.update(slot, n)
	return q.active.id(slot, n)
}

func (q *Queue) grow() {
	if q.full() {
		panicFull()
	}
	q.init()
	q.active.grow()
	q.ordered.reserve(q.active.capacity())
}

// arm makes a timer pending at when, behind its equals unless it is excused. Its
// caller then updates the ordered set: with that call in here, neither would be inlined.
func (q *Queue) arm(n *node, when Time) {
	q.seq++
	seq := q.seq
	if n.state != pending {
		if n.state == excused {
			seq = n.seq
		}
		n.state = pending
		q.pending++
	}
	n.when, n.seq = when.ns, seq
}

// end spends the ID of a timer that has left the ordered set.
func (q *Queue) end(slot uint32, n *node) {
	if n.flags&hasExtra != 0 {
		q.extras.end(slot)
	}
	q.active.free(slot, n)
}

// dropAll lets go of every timer. Nothing may be added afterwards. It returns the
// timers' onEnd functions, for the caller to call.
func (q *Queue) dropAll() []cleanup {
	q.active.dropAll()
	q.pending = 0
	q.ordered.init(&q.active)
	return q.extras.endAll()
}

func mustCallback(present bool) {
	if !present {
		panic("timer: nil callback")
	}
}

func mustInterval(d time.Duration) {
	if d <= 0 {
		panic("timer: repeat interval is not positive")
	}
}

func panicFull() { panic(fmt.Sprintf("timer: more than %d timers in one queue", maxTimers)) }
