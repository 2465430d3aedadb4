// Package wheel is a timing wheel with levels. Write a timer's tick, and the
// cursor, in base 64. The highest digit in which they differ is the timer's
// level, and the timer's digit there is its bucket's index on that level.
//
//	digit    2   1   0
//	cursor   0   1  36    tick 100
//	A        0   1  56    tick 120     level 0, index 56, which starts at tick 120
//	B        0   7  52    tick 500     level 1, index 7,  which starts at tick 448
//	C        7  20  48    tick 30000   level 2, index 7,  which starts at tick 28672
//
// The wheel keeps two rules. Every bucket in use starts after the cursor, and no
// timer is due before its bucket starts. So the heap, which has the timers that
// the cursor has reached, always has the earliest, and the order is exact.
package wheel

import (
	"math/bits"

	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/final/lessons/11-wheel/buckets"
	"example.com/timerlab/step01-timestamp/timestamp"
)

const (
	// digitBits is the width of one digit of a tick.
	digitBits = 6
	// Size is the number of buckets on a level, one for each value of a digit.
	Size = 1 << digitBits
	// Levels is the number of digits in the largest tick, that of timestamp.Never.
	Levels = 9
)

// A Wheel is a queue.Order.
type Wheel struct {
	ruler  buckets.Ruler
	cursor int64          // the tick that the wheel has reached; it never goes back
	near   *heap.Heap     // the timers of the cursor's tick, and of earlier ones
	far    *buckets.Table // the rest, in bucket level*Size+index: so the lowest in use starts first
}

// New returns an empty wheel, whose tick 0 starts now.
func New(now timestamp.Timestamp) *Wheel {
	return &Wheel{ruler: buckets.Ruler{Origin: now}, near: heap.New(), far: buckets.New(Levels * Size)}
}

// Set makes e the entry of its slot, in place of any that the slot had. A timer
// that is in a bucket, and is put off, stays in that bucket: the rules still
// hold, and the bucket's cascade will find the new deadline.
func (w *Wheel) Set(e heap.Entry) {
	if old := w.far.Find(e.Slot); old != nil && e.When >= old.When {
		*old = e
		return
	}
	w.file(e)
}

// Remove takes out a slot's entry, if it has one.
func (w *Wheel) Remove(slot int) {
	w.far.Remove(slot)
	w.near.Remove(slot)
}

// Due moves the cursor to now's tick, with a cascade at each bucket in use on
// the way, and returns the first entry if it is due. now is before timestamp.Never.
func (w *Wheel) Due(now timestamp.Timestamp) (heap.Entry, bool) {
	for w.NextCascade() <= now {
		w.Cascade()
	}
	w.cursor = max(w.cursor, w.ruler.TickOf(now))
	return w.near.Due(now)
}

// Next returns when to call Due: at the heap's earliest deadline, or for the
// next cascade. If there is no entry at all, it returns timestamp.Never.
func (w *Wheel) Next() timestamp.Timestamp { return min(w.near.Next(), w.NextCascade()) }

// NextCascade returns when the earliest bucket in use starts, or timestamp.Never
// if all are empty.
func (w *Wheel) NextCascade() timestamp.Timestamp {
	bucket, ok := w.far.Lowest()
	if !ok {
		return timestamp.Never
	}
	return w.ruler.StartOf(w.firstTick(bucket))
}

// Cascade moves the cursor to the start of the earliest bucket in use, if there
// is one, and files each of that bucket's timers again.
func (w *Wheel) Cascade() {
	bucket, ok := w.far.Lowest()
	if !ok {
		return
	}
	w.cursor = w.firstTick(bucket)
	for e := range w.far.All(bucket) {
		w.file(e)
	}
}

// file takes e's slot from wherever it is, and puts e where it belongs, as seen
// from the cursor: in the heap, or in a bucket.
func (w *Wheel) file(e heap.Entry) {
	w.Remove(e.Slot)
	if tick := w.ruler.TickOf(e.When); tick <= w.cursor {
		w.near.Set(e)
	} else {
		w.far.Add(w.bucketFor(tick), e)
	}
}

// bucketFor returns the bucket for a tick that is after the cursor.
func (w *Wheel) bucketFor(tick int64) int {
	highestDifferentBit := bits.Len64(uint64(tick^w.cursor)) - 1
	level := highestDifferentBit / digitBits
	index := (tick >> (level * digitBits)) % Size
	return level*Size + int(index)
}

// firstTick returns the tick at which a bucket starts. Its digits are the
// cursor's above the bucket's level, then the bucket's index, and then zeros.
func (w *Wheel) firstTick(bucket int) int64 {
	level, index := bucket/Size, int64(bucket%Size)
	above := w.cursor >> ((level + 1) * digitBits)
	return (above*Size + index) << (level * digitBits)
}
