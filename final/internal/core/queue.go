package core

import (
	"fmt"
	"sync/atomic"
	"time"
)

// MaxTimers is the most timers that one queue holds.
const MaxTimers = 1 << 28

// maxTimers is a variable so that a test can reach the limit.
var maxTimers uint32 = MaxTimers

// seqBlock is how many sequence numbers a queue reserves at a time. Drawing
// them from one counter makes IDs unique across queues; drawing them in blocks
// keeps the atomic operation out of all but one add in a million.
const seqBlock = 1 << 20

var seqReserved atomic.Uint64

// Queue is muduo's TimerQueue. It has no lock and reads no clock. The zero
// Queue is empty and ready.
type Queue struct {
	nodes   slab
	heap    heap
	pending int    // timers in the heap or the wheel
	seq     uint64 // the next sequence number; a multiple of seqBlock when the block is used up
	pass    pass
	tickers map[uint32]func(missed int) bool // by slot; kept here so that nodes stay small
	wheel   wheel
}

// Add schedules fn at when, and then every interval if that is not zero.
func (q *Queue) Add(when Time, interval time.Duration, fn func()) ID {
	mustCallback(fn != nil)
	kind := exact
	if interval != 0 {
		mustInterval(interval)
		kind |= repeats | hasDelay
	}
	if q.full() {
		panicFull()
	}
	id, _ := q.add(when.ns, interval, kind, fn)
	return id
}

// Cancel removes a pending timer, and reports whether there was one.
func (q *Queue) Cancel(id ID) bool {
	n := q.nodes.find(id)
	if n == nil || n.place == running {
		return false
	}
	q.unlink(n)
	q.release(id.slot, n)
	return true
}

// ResetAt moves a timer, and reports whether id was live.
func (q *Queue) ResetAt(id ID, when Time) bool {
	n := q.nodes.find(id)
	if n == nil {
		return false
	}
	q.move(id.slot, n, when.ns)
	return true
}

// Next returns a time no later than the earliest deadline, if there is one.
func (q *Queue) Next() (Time, bool) {
	if q.pending == 0 {
		return Time{}, false
	}
	return Time{min(q.heap.earliest(), q.wheel.earliest())}, true
}

// Len returns the number of pending timers.
func (q *Queue) Len() int { return q.pending }

func (q *Queue) full() bool { return q.nodes.free == 0 && q.nodes.len >= maxTimers }

func (q *Queue) add(when uint64, delay time.Duration, kind flags, fn func()) (ID, *node) {
	slot, n := q.nodes.alloc()
	n.delay, n.flags, n.fn = delay, kind, fn
	q.link(slot, n, when)
	n.id = n.seq
	return makeID(slot, n.id), n
}

func (q *Queue) move(slot uint32, n *node, when uint64) {
	if n.place != running {
		q.unlink(n)
	}
	q.link(slot, n, when)
}

// link makes a timer pending, behind all others that have the same deadline.
func (q *Queue) link(slot uint32, n *node, when uint64) {
	if q.seq%seqBlock == 0 {
		q.seq = seqReserved.Add(seqBlock) + 1
	}
	n.when, n.seq = when, q.seq
	q.seq++
	q.pending++
	p := q.wheel.placeFor(when)
	if when < q.pass.end {
		// It is due already, but came too late for the pass under way.
		p = held
	}
	q.file(slot, n, p)
}

func (q *Queue) file(slot uint32, n *node, p place) {
	n.place = p
	if p == inHeap {
		q.heap.push(&q.nodes, entry{n.when, n.seq, slot})
	} else {
		n.pos = q.wheel.push(p, slot, n.when)
	}
}

func (q *Queue) unlink(n *node) {
	q.pending--
	if n.place == inHeap {
		q.heap.remove(&q.nodes, int(n.pos))
	} else {
		q.wheel.remove(&q.nodes, n.place, n.pos)
	}
}

// release spends the ID of an unlinked timer, and lets go of its callback.
func (q *Queue) release(slot uint32, n *node) {
	if n.flags&ticker != 0 {
		delete(q.tickers, slot)
	}
	q.nodes.release(slot, n)
}

// clear drops every timer. A callback may be running, so the pass stays.
func (q *Queue) clear() { *q = Queue{seq: q.seq, pass: q.pass} }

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

func panicFull() {
	panic(fmt.Sprintf("timer: more than %d timers in one queue", maxTimers))
}
