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
	lane    lane
	pending int    // timers that are waiting to run
	seq     uint64 // the next sequence number; a multiple of seqBlock when the block is used up
	pass    pass
	tickers map[uint32]func(missed int) bool // by slot; kept here so that nodes stay small
	journal journal
	scratch [blockSize]entry // for refile, which would have to zero a local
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
	if n == nil || n.seq == 0 {
		return false
	}
	q.pending--
	n.seq = 0
	q.release(id.slot, n)
	q.journal.note(id.slot, n)
	q.settleIfFull()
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
	q.settle()
	return Time{min(q.first().when, q.wheel.earliest())}, true
}

// Len returns the number of pending timers.
func (q *Queue) Len() int { return q.pending }

// noEntry stands in for the first entry when there is none.
var noEntry = entry{when: never, seq: never}

// first returns the earliest timer that has left the wheel, or noEntry.
func (q *Queue) first() *entry {
	e := q.lane.first(&q.nodes)
	if e == nil {
		e = &noEntry
	}
	if len(q.heap) > 0 && q.heap[0].precedes(e) == 1 {
		return &q.heap[0]
	}
	return e
}

func (q *Queue) full() bool { return q.nodes.free == 0 && q.nodes.len >= maxTimers }

func (q *Queue) add(when uint64, delay time.Duration, kind flags, fn func()) (ID, *node) {
	if q.nodes.free == 0 {
		q.grow()
	}
	slot, n := q.nodes.alloc()
	n.delay, n.flags, n.fn = delay, kind, fn
	q.move(slot, n, when)
	n.id = n.seq
	return makeID(slot, n.id), n
}

// grow makes room for one more timer than there has ever been.
func (q *Queue) grow() {
	if q.nodes.len%pageSize == 0 {
		q.nodes.pages = append(q.nodes.pages, new([pageSize]node))
		q.wheel.blocks.grow()
	}
	q.nodes.len++
	q.nodes.free = q.nodes.len
}

// move makes a timer pending at when, behind all others with that deadline.
func (q *Queue) move(slot uint32, n *node, when uint64) {
	if n.seq == 0 {
		q.pending++
	}
	if q.seq%seqBlock == 0 {
		q.seq = seqReserved.Add(seqBlock) + 1
	}
	n.when, n.seq = when, q.seq
	q.seq++
	q.journal.note(slot, n)
	q.settleIfFull()
}

// release spends the ID of a timer that is not pending, and lets go of its callback.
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
