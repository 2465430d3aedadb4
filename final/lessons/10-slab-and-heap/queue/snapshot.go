package queue

import (
	"slices"
	"time"

	"example.com/timerlab/step01-timestamp/timestamp"
)

// The rest of this file arrives finished.

// A Snapshot is a copy of a queue's timers, for looking at. Its Order has a
// snapshot of its own.
type Snapshot struct {
	Slots []Slot
	Free  []int // the last is used first
	Held  []ID  // waiting for the pass to end
}

// A Slot is a copy of one slot of the slab. A free slot has the ID that its
// next timer will get.
type Slot struct {
	ID                      ID
	InUse, Running, Repeats bool
	When                    timestamp.Timestamp
	Delay                   time.Duration
}

// Snapshot copies the timers.
func (q *Queue) Snapshot() Snapshot {
	timers := q.timers.Snapshot()
	snap := Snapshot{Free: timers.Free}
	for _, s := range timers.Slots {
		t := s.Value
		snap.Slots = append(snap.Slots, Slot{
			ID: s.ID, InUse: s.InUse, Running: s.InUse && !t.pending, Repeats: t.repeats, When: t.when, Delay: t.delay,
		})
	}
	for _, id := range q.pass.held {
		if t := q.timers.Find(id); t != nil && t.when <= q.pass.time && !slices.Contains(snap.Held, id) {
			snap.Held = append(snap.Held, id)
		}
	}
	return snap
}
