package slab

import "slices"

// The rest of this file arrives finished.

// A Snapshot is a copy of a slab, for looking at.
type Snapshot[T any] struct {
	Slots []Slot[T]
	Free  []int // the last is used first
}

// A Slot is a copy of one node. A free slot has the ID that its next value will get.
type Slot[T any] struct {
	ID    ID
	InUse bool
	Value T
}

// Snapshot copies the slab.
func (s *Slab[T]) Snapshot() Snapshot[T] {
	snap := Snapshot[T]{Free: slices.Clone(s.free)}
	for slot, n := range s.nodes {
		snap.Slots = append(snap.Slots, Slot[T]{ID{slot, n.generation}, n.inUse, n.value})
	}
	return snap
}
