package core

import "math/bits"

const (
	baseShift  = 20 // a bucket of level 0 spans 2^20 ns, about a millisecond
	levelShift = 5  // each level's buckets span 32 times those of the level below
	ringSize   = 64 // so a ring covers two buckets of the level above
	levels     = 9  // enough for all 64 bits

	// near is how close to the cursor a timer goes straight to the heap.
	near = 2 << baseShift
)

// wheel parks far-off timers, unordered, in buckets that are wider the farther
// off they are. A timer is filed from 2 to 64 buckets ahead of the cursor:
//
//	            cursor
//	               ▼
//	level 1   |  empty  |  ripe   | filling | filling | ...
//	level 0        ||||||||||||||||||||
//
// The cursor never enters a bucket that holds a timer. The bucket just ahead
// of it is ripe: nothing more is filed there, and all that it holds now fits
// the level below. So a ripe bucket can be emptied in pieces, ahead of need,
// over as long a time as the bucket spans.
type wheel struct {
	cursor   uint64             // every parked timer is due after this
	occupied [levels + 1]uint64 // a bit for each bucket that holds a timer
	cells    cells
	buckets  [held + 1]bucket
}

type bucket struct {
	earliest uint64 // no timer here is due before this; a removal does not raise it
	top      uint32 // its stack in cells
}

func shift(level uint) uint { return (baseShift + level*levelShift) % 64 }

// placeFor returns the bucket for a deadline, or inHeap if it is near.
func (w *wheel) placeFor(when uint64) place {
	if when < w.cursor+near {
		return inHeap
	}
	level := uint(bits.Len64((when-w.cursor)/near)-1) / levelShift
	return place(level*ringSize) + place(when>>shift(level)%ringSize)
}

// push files a timer in bucket p, and returns its position.
func (w *wheel) push(p place, slot uint32, when uint64) uint32 {
	b := &w.buckets[p]
	if b.top == 0 {
		b.earliest = when
		w.occupied[p/ringSize] |= 1 << (p % ringSize)
	}
	b.earliest = min(b.earliest, when)
	b.top = w.cells.push(b.top, slot)
	return b.top
}

// remove fills the gap at pos with the last timer of bucket p.
func (w *wheel) remove(nodes *slab, p place, pos uint32) {
	last := *w.cells.at(w.buckets[p].top)
	*w.cells.at(pos) = last
	nodes.at(last).pos = pos
	w.drop(p, 1)
}

func (w *wheel) drop(p place, n uint32) {
	b := &w.buckets[p]
	b.top = w.cells.drop(b.top, n)
	if b.top == 0 {
		w.occupied[p/ringSize] &^= 1 << (p % ringSize)
	}
}

// first returns the earliest bucket in use on an occupied level, and the time
// at which it starts.
func (w *wheel) first(level uint) (p place, start uint64) {
	ahead := w.cursor>>shift(level) + 1
	ahead += uint64(bits.TrailingZeros64(bits.RotateLeft64(w.occupied[level], -int(ahead%ringSize))))
	return place(level*ringSize) + place(ahead%ringSize), ahead << shift(level)
}

// ripens returns the time at which the bucket that holds when becomes ripe.
func ripens(level uint, when uint64) uint64 { return (when>>shift(level) - 1) << shift(level) }

// earliest returns a time before which no parked timer is due.
func (w *wheel) earliest() uint64 {
	t := uint64(never)
	for level := range uint(levels) {
		if w.occupied[level] != 0 {
			p, _ := w.first(level)
			t = min(t, w.buckets[p].earliest)
		}
	}
	if b := &w.buckets[held]; b.top != 0 {
		t = min(t, b.earliest)
	}
	return t
}

// advance moves the cursor as far toward now as it can go, and returns the
// most urgent ripe bucket, if there is one.
func (w *wheel) advance(now uint64) (place, bool) {
	for level := range uint(levels) {
		if w.occupied[level] != 0 {
			_, start := w.first(level)
			now = min(now, start-1)
		}
	}
	w.cursor = max(w.cursor, now)
	for level := range uint(levels) {
		if i := (w.cursor>>shift(level) + 1) % ringSize; w.occupied[level]>>i&1 != 0 {
			return place(level*ringSize) + place(i), true
		}
	}
	return 0, false
}
