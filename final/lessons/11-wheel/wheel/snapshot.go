package wheel

import (
	"slices"

	"example.com/timerlab/final/lessons/11-wheel/buckets"
)

// The rest of this file arrives finished.

// Snapshot copies the wheel, for looking at.
func (w *Wheel) Snapshot() buckets.Snapshot {
	snap := buckets.Snapshot{Origin: w.ruler.Origin, Cursor: w.cursor, Near: w.near.Snapshot()}
	for bucket := range Levels * Size {
		if w.far.Empty(bucket) {
			continue
		}
		snap.Buckets = append(snap.Buckets, buckets.Bucket{
			Level: bucket / Size, Index: bucket % Size,
			Start: w.ruler.StartOf(w.firstTick(bucket)), Entries: slices.Collect(w.far.All(bucket)),
		})
	}
	return snap
}
