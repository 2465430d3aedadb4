// Package ring is the simplest timing wheel: one ring of buckets, a tick each.
// A timer waits in bucket tick%Size, with the timers of all later laps. When the
// cursor reaches its tick it moves to a heap, which gives the exact order.
package ring

import (
	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/final/lessons/11-wheel/buckets"
	"example.com/timerlab/step01-timestamp/timestamp"
)

// Size is the number of buckets, and so the number of ticks in a lap.
const Size = 64

// A Ring is a queue.Order.
type Ring struct {
	ruler  buckets.Ruler
	cursor int64          // the tick that the ring has reached; it never goes back
	near   *heap.Heap     // the timers of the cursor's tick, and of earlier ones
	far    *buckets.Table // the timers of later ticks
}

// New returns an empty ring, whose tick 0 starts now.
func New(now timestamp.Timestamp) *Ring {
	return &Ring{ruler: buckets.Ruler{Origin: now}, near: heap.New(), far: buckets.New(Size)}
}

// Set makes e the entry of its slot, in place of any that the slot had.
func (r *Ring) Set(e heap.Entry) {
	r.Remove(e.Slot)
	if tick := r.ruler.TickOf(e.When); tick <= r.cursor {
		r.near.Set(e)
	} else {
		r.far.Add(int(tick%Size), e)
	}
}

// Remove takes out a slot's entry, if it has one.
func (r *Ring) Remove(slot int) {
	r.far.Remove(slot)
	r.near.Remove(slot)
}

// Due moves the cursor to now's tick, and returns the first entry if it is due.
// It looks into each bucket that the cursor passes, but into none of them twice,
// however many laps have gone by.
func (r *Ring) Due(now timestamp.Timestamp) (heap.Entry, bool) {
	from := r.cursor
	r.cursor = max(r.cursor, r.ruler.TickOf(now))
	for tick := from + 1; tick <= min(r.cursor, from+Size); tick++ {
		for e := range r.far.All(int(tick % Size)) {
			if r.ruler.TickOf(e.When) <= r.cursor {
				r.Set(e)
			}
		}
	}
	return r.near.Due(now)
}

// Next returns when to call Due: at the heap's earliest deadline or, if the heap
// is empty, when the cursor next reaches a bucket that is not. If there is no
// entry at all, it returns timestamp.Never.
func (r *Ring) Next() timestamp.Timestamp {
	for tick := r.cursor + 1; tick <= r.cursor+Size; tick++ {
		if !r.far.Empty(int(tick % Size)) {
			return min(r.near.Next(), r.ruler.StartOf(tick))
		}
	}
	return r.near.Next()
}
