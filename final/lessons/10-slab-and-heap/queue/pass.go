package queue

import (
	"time"

	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/step01-timestamp/timestamp"
)

// A pass runs the timers that were due when it began, one at a time. Those that
// it has not reached stay where Cancel finds them, and a panic loses none.
type pass struct {
	open  bool
	time  timestamp.Timestamp // when it began
	taken ID                  // the one-shot that Take returned last, if it still has its slot
	held  []ID                // scheduled during this pass, and already due; some may be spent by now
}

// RunExpired makes a whole pass, and returns how many callbacks ran. If one
// panics, the pass ends, the panic goes on to the caller, and the queue is whole.
func (q *Queue) RunExpired() int {
	q.BeginPass()
	defer q.EndPass()
	for ran := 0; ; ran++ {
		fn := q.Take()
		if fn == nil {
			return ran
		}
		fn()
	}
}

// BeginPass opens a pass at the clock's time. It panics with "queue: a pass is
// already under way" if one is. The three steps of a pass are exported for a
// caller that has a lock, and must release it around each callback.
func (q *Queue) BeginPass() {
	if q.pass.open {
		panic("queue: a pass is already under way")
	}
	q.pass.open = true
	q.pass.time = q.clock.Now()
}

// Take returns the callback of the pass's next timer, for the caller to run, or
// nil if there are no more. A repeater is scheduled again at once, so that its
// callback can cancel it like any other timer. A one-shot stops being pending,
// but keeps its slot until the next Take or EndPass, so that it can be Reset.
func (q *Queue) Take() func() {
	// Recipe: ask the order what is due at the pass's time. But give nextTick the
	// clock's time, since earlier callbacks may have used up some ticks.
	q.releaseTaken()
	e, ok := q.order.Due(q.pass.time)
	if !ok {
		return nil
	}
	id, t := q.timers.At(e.Slot)
	if t.repeats {
		q.schedule(id, t, nextTick(t.when, t.delay, q.clock.Now()))
		return t.fn
	}
	q.order.Remove(id.Slot)
	t.pending = false
	q.pending--
	q.pass.taken = id
	return t.fn
}

// EndPass closes the pass, finished or not, and puts the held timers in order,
// each with the deadline and the sequence number that it has by now.
func (q *Queue) EndPass() {
	q.releaseTaken()
	for _, id := range q.pass.held {
		if t := q.timers.Find(id); t != nil {
			q.order.Set(heap.Entry{When: t.when, Seq: t.seq, Slot: id.Slot})
		}
	}
	q.pass.open = false
	q.pass.held = q.pass.held[:0]
}

// releaseTaken frees the slot of the one-shot that was taken last, unless it
// has been moved or cancelled since.
func (q *Queue) releaseTaken() {
	if t := q.timers.Find(q.pass.taken); t != nil && !t.pending {
		q.timers.Remove(q.pass.taken)
	}
	q.pass.taken = ID{}
}

// nextTick returns the first of when+interval, when+2*interval, ... that is
// after now, which is not before when. So lateness does not add up, and ticks
// that were missed are skipped. There may be billions, too many for a loop.
func nextTick(when timestamp.Timestamp, interval time.Duration, now timestamp.Timestamp) timestamp.Timestamp {
	sinceLastTick := now.Sub(when) % interval
	return now.Add(interval - sinceLastTick)
}
