package buckets

import (
	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/step01-timestamp/timestamp"
)

// The rest of this file arrives finished.

// A Snapshot is a copy of a ring or a wheel, for looking at.
type Snapshot struct {
	Origin  timestamp.Timestamp // when tick 0 starts
	Cursor  int64               // a tick
	Buckets []Bucket            // those that are not empty, by level and index
	Near    []heap.Entry        // the heap, by position
}

// A Bucket is a copy of one bucket.
type Bucket struct {
	Level, Index int
	Start        timestamp.Timestamp // when the cursor next reaches it
	Entries      []heap.Entry        // from the front
}
