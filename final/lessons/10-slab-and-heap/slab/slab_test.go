package slab_test

import (
	"testing"

	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/guard"
	"example.com/timerlab/final/lessons/10-slab-and-heap/slab"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// found returns the value that id names, or "nothing".
func found(s *slab.Slab[string], id slab.ID) string {
	if value := s.Find(id); value != nil {
		return *value
	}
	return "nothing"
}

func TestSlabRules(t *testing.T) {
	rule := func(name string, test func(*testing.T, *slab.Slab[string])) {
		guard.Run(t, name, func(t *testing.T) { test(t, new(slab.Slab[string])) })
	}
	rule("new slots count from 0, and their generations from 1", func(t *testing.T, s *slab.Slab[string]) {
		a, b := s.Add("A"), s.Add("B")
		check.Equal(t, "IDs", []slab.ID{{Slot: 0, Generation: 1}, {Slot: 1, Generation: 1}}, []slab.ID{a, b})
		check.Equal(t, "Find of A", "A", found(s, a))
		check.Equal(t, "Find of B", "B", found(s, b))
	})
	rule("Find and At point into the slab, and not at a copy", func(t *testing.T, s *slab.Slab[string]) {
		s.Add("A")
		b := s.Add("B")
		*s.Find(b) += "1"
		id, value := s.At(b.Slot)
		*value += "2"
		check.Equal(t, "the ID from At", b, id)
		check.Equal(t, "B, after a change through each", "B12", found(s, b))
	})
	rule("a slot is used again, at the next generation", func(t *testing.T, s *slab.Slab[string]) {
		a := s.Add("A")
		s.Remove(a)
		check.Equal(t, "Find of the removed A", "nothing", found(s, a))
		b := s.Add("B")
		check.Equal(t, "Find of A, once B has its slot", "nothing", found(s, a))
		check.Equal(t, "B's ID", slab.ID{Slot: 0, Generation: 2}, b)
		check.Equal(t, "Find of B", "B", found(s, b))
		id, _ := s.At(0)
		check.Equal(t, "the ID from At", b, id)
	})
	rule("the slot that was freed last is used first", func(t *testing.T, s *slab.Slab[string]) {
		a, b := s.Add("A"), s.Add("B")
		s.Remove(a)
		s.Remove(b)
		check.Equal(t, "slots", []int{1, 0, 2}, []int{s.Add("C").Slot, s.Add("D").Slot, s.Add("E").Slot})
	})
	rule("an ID that the slab never gave out names nothing", func(t *testing.T, s *slab.Slab[string]) {
		check.Equal(t, "the zero ID, in an empty slab", "nothing", found(s, slab.ID{}))
		s.Add("A")
		s.Remove(s.Add("B"))
		check.Equal(t, "the zero ID", "nothing", found(s, slab.ID{}))
		check.Equal(t, "a free slot's next generation", "nothing", found(s, slab.ID{Slot: 1, Generation: 2}))
		check.Equal(t, "a slot past the end", "nothing", found(s, slab.ID{Slot: 2, Generation: 1}))
		check.Equal(t, "a negative slot", "nothing", found(s, slab.ID{Slot: -1, Generation: 1}))
	})
	rule("Remove does nothing for a stale ID", func(t *testing.T, s *slab.Slab[string]) {
		a := s.Add("A")
		s.Remove(a)
		s.Remove(a)
		check.Equal(t, "the free list, after A is removed twice", []int{0}, s.Snapshot().Free)
		b := s.Add("B")
		s.Remove(a)
		check.Equal(t, "B, after a Remove with A's ID", "B", found(s, b))
	})
	rule("Remove forgets the value", func(t *testing.T, s *slab.Slab[string]) {
		s.Remove(s.Add("A"))
		check.Equal(t, "the value in the free slot", "", s.Snapshot().Slots[0].Value)
	})
}
