package ring

import (
	"slices"

	"example.com/timerlab/final/lessons/11-wheel/buckets"
)

// The rest of this file arrives finished.

// Snapshot copies the ring, for looking at.
func (r *Ring) Snapshot() buckets.Snapshot {
	snap := buckets.Snapshot{Origin: r.ruler.Origin, Cursor: r.cursor, Near: r.near.Snapshot()}
	for index := range Size {
		if r.far.Empty(index) {
			continue
		}
		ticksAway := (int64(index)-r.cursor%Size+Size-1)%Size + 1
		snap.Buckets = append(snap.Buckets, buckets.Bucket{
			Index: index, Start: r.ruler.StartOf(r.cursor + ticksAway), Entries: slices.Collect(r.far.All(index)),
		})
	}
	return snap
}
