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
	cursor uint64 // every parked timer is due after this
	// needed is the earliest attention of the buckets that have come into use
	// since Plan last reset it.
	needed uint64
	blocks blocks
	taken  [blockSize]uint32 // what takeBlock returns

	// These two are indexed by place, so their first ring is not a level. Only
	// held is used in it.
	occupied [1 + levels]uint64 // a bit for each bucket that holds a timer
	buckets  [(1 + levels) * ringSize]bucket
}

func shift(level uint) uint { return (baseShift + level*levelShift) % 64 }

func bucketAt(level uint, index uint64) place { return place(level+1)*ringSize + place(index%ringSize) }

// placeFor returns the bucket for a deadline, or inHeap if it is near.
func (w *wheel) placeFor(when uint64) place {
	if when < w.cursor+near {
		return inHeap
	}
	level := uint(bits.Len64((when-w.cursor)/near)-1) / levelShift
	return bucketAt(level, when>>shift(level))
}

// first returns the earliest bucket in use on an occupied level, and the time
// at which it starts.
func (w *wheel) first(level uint) (p place, start uint64) {
	ahead := w.cursor>>shift(level) + 1
	ahead += uint64(bits.TrailingZeros64(bits.RotateLeft64(w.occupied[level+1], -int(ahead%ringSize))))
	return bucketAt(level, ahead), ahead << shift(level)
}

// ripens returns the time at which the bucket that holds when becomes ripe.
func ripens(level uint, when uint64) uint64 { return (when>>shift(level) - 1) << shift(level) }

// earliest returns a time before which no parked timer is due.
func (w *wheel) earliest() uint64 {
	t := uint64(never)
	for level := range uint(levels) {
		if w.occupied[level+1] != 0 {
			p, _ := w.first(level)
			t = min(t, w.buckets[p].earliest)
		}
	}
	if b := &w.buckets[held]; b.newest != nil {
		t = min(t, b.earliest)
	}
	return t
}

// advance moves the cursor as far toward now as it can go, and returns the
// most urgent ripe bucket, if there is one.
func (w *wheel) advance(now uint64) (place, bool) {
	for level := range uint(levels) {
		if w.occupied[level+1] != 0 {
			_, start := w.first(level)
			now = min(now, start-1)
		}
	}
	w.cursor = max(w.cursor, now)
	for level := range uint(levels) {
		if i := (w.cursor>>shift(level) + 1) % ringSize; w.occupied[level+1]>>i&1 != 0 {
			return bucketAt(level, i), true
		}
	}
	return 0, false
}
