// Package slab keeps values in one slice, and hands out IDs that say where.
// Finding a value takes no search, and adding one allocates nothing once the
// slice has grown to size.
package slab

// An ID names one value, for as long as that value is in the slab. The zero ID
// names none, because generations start at 1.
type ID struct {
	Slot       int    // the index of the value's node
	Generation uint64 // which of that node's values it is: 1 for the first
}

// A node is the home of one value after another.
type node[T any] struct {
	value      T
	generation uint64 // of the value that is here or, if there is none, of the next
	inUse      bool
}

// A Slab holds values of type T. The zero Slab is empty, and ready to use.
type Slab[T any] struct {
	nodes []node[T] // by slot; it never shrinks
	free  []int     // the slots that are not in use, with the last to be freed at the end
}

// Add stores value in the slot that was freed last, which is probably still in
// the processor's cache. If none is free, it makes a new slot.
func (s *Slab[T]) Add(value T) ID {
	if len(s.free) == 0 {
		s.free = append(s.free, len(s.nodes))
		s.nodes = append(s.nodes, node[T]{generation: 1})
	}
	last := len(s.free) - 1
	slot := s.free[last]
	s.free = s.free[:last]
	n := &s.nodes[slot]
	n.value, n.inUse = value, true
	return ID{Slot: slot, Generation: n.generation}
}

// Find returns the value that id names, or nil if it names none. Any ID is safe
// to ask about. The pointer is good until the next Add, which may move the nodes.
func (s *Slab[T]) Find(id ID) *T {
	if id.Slot < 0 || id.Slot >= len(s.nodes) {
		return nil
	}
	n := &s.nodes[id.Slot]
	if !n.inUse || n.generation != id.Generation {
		return nil
	}
	return &n.value
}

// At returns the ID and the value of a slot that the caller knows to be in use.
func (s *Slab[T]) At(slot int) (ID, *T) {
	n := &s.nodes[slot]
	return ID{Slot: slot, Generation: n.generation}, &n.value
}

// Remove frees the slot of the value that id names, if it names one. That ID
// never names a value again. The slab forgets the value, so that the garbage
// collector can take whatever it pointed to.
func (s *Slab[T]) Remove(id ID) {
	if s.Find(id) == nil {
		return
	}
	s.nodes[id.Slot] = node[T]{generation: id.Generation + 1}
	s.free = append(s.free, id.Slot)
}
