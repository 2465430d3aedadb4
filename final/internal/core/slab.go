package core

import (
	"math"
	"time"
)

// node is one timer, in 48 bytes. Half of all nodes straddle two cache lines, so
// the fields that are read first stand at both ends, and the two misses overlap.
type node struct {
	generation uint32        // how many timers have ended in this slot
	nextFree   uint32        // in a free slot: the next free one, or noSlot
	when       uint64        // the deadline
	delay      time.Duration // the delay or interval, if flags has hasDelay
	fn         func()        // nil for a ticker, whose callback is in its extra
	seq        uint64        // breaks ties; replaced by a move or a re-arm, unless it is excused
	pos        uint32        // the orderedSet's own, as is place
	place      place
	state      state
	flags      flags
}

// state is where a timer is in its life. A repeater is re-armed before its
// callback starts, so it stays pending, and only a one-shot is ever running.
//
//	state    Cancel, Refresh  Reset  becomes
//	free     false            false  pending, by add
//	pending  true             true   running, by claim; free, by Cancel
//	running  false            true   pending, by Reset; free, by finish; excused, by excuse
//	excused  false            true   pending, by Reset; free, by finish
type state uint8

const (
	free state = iota
	pending
	running

	// excused is for a timer.Timer that was put off without telling the queue. Its
	// old deadline has come, and its callback only moves it to the real one.
	excused
)

type flags uint8

const (
	repeats  flags = 1 << iota
	hasDelay       // Refresh and ResetFromStart have something to go by
	exact          // the deadline was given as an instant, so it gets no slack
	hasExtra       // it has an entry in Queue.extras
)

const (
	// pageSize is how many nodes the slab grows by. One slice would be copied, under the lock.
	pageSize = 1024

	// noSlot ends the free list. No timer is given that slot.
	noSlot = 0

	// lastGeneration retires a slot. To count on from there would bring old IDs back.
	lastGeneration = math.MaxUint32
)

// slab is the active set: it finds a timer by its ID with no search.
type slab struct {
	queue     uint32 // in each of its IDs, and in no other slab's
	lastSlot  uint32 // the highest that has been used
	firstFree uint32 // the slot that was freed last, which is likely to be in the cache
	pages     []*[pageSize]node

	// After dropAll, by slot: the generation of a timer that never ran, until
	// Cancel has said so. Any other slot has lastGeneration, which no ID has.
	dropped []uint32
}

func (s *slab) at(slot uint32) *node { return &s.pages[slot/pageSize][slot%pageSize] }

func (s *slab) id(slot uint32, n *node) ID { return ID{s.queue, slot, n.generation} }

// find returns id's node, or nil if id is zero, spent or another queue's.
func (s *slab) find(id ID) *node {
	if id.queue != s.queue || int(id.slot/pageSize) >= len(s.pages) {
		return nil
	}
	n := s.at(id.slot)
	if n.generation != id.generation {
		return nil
	}
	return n
}

func (s *slab) hasFree() bool { return s.firstFree != noSlot }

// capacity returns how many timers the pages have room for.
func (s *slab) capacity() int { return len(s.pages) * pageSize }

// grow gives a slab that has no free slot one more.
func (s *slab) grow() {
	s.lastSlot++
	if int(s.lastSlot) >= s.capacity() {
		s.pages = append(s.pages, new([pageSize]node))
	}
	s.firstFree = s.lastSlot
}

// alloc takes a free slot. It clears nothing, because the new timer may be able
// to use the last one's place in the ordered set.
func (s *slab) alloc() (uint32, *node) {
	slot := s.firstFree
	n := s.at(slot)
	s.firstFree = n.nextFree
	return slot, n
}

// free spends the slot's ID, and lets go of its callback.
func (s *slab) free(slot uint32, n *node) {
	n.state = free
	n.fn = nil
	n.generation++
	if n.generation != lastGeneration {
		n.nextFree = s.firstFree
		s.firstFree = slot
	}
}

// dropAll frees the nodes, and remembers only which of them were pending.
func (s *slab) dropAll() {
	for _, page := range s.pages {
		for i := range page {
			generation := uint32(lastGeneration)
			if page[i].state == pending {
				generation = page[i].generation
			}
			s.dropped = append(s.dropped, generation)
		}
	}
	*s = slab{queue: s.queue, dropped: s.dropped}
}

// takeDropped reports whether dropAll found id pending, but only once.
func (s *slab) takeDropped(id ID) bool {
	if id.queue != s.queue || int(id.slot) >= len(s.dropped) || s.dropped[id.slot] != id.generation {
		return false
	}
	s.dropped[id.slot] = lastGeneration
	return true
}

func (s *slab) setPos(slot, pos uint32) { s.at(slot).pos = pos }
