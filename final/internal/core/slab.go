package core

import "time"

// ID names a timer the way muduo's TimerId does: where it is, and a sequence
// number that proves it is still the same timer. The number is unique across
// all queues. It is kept in halves so that an ID takes 12 bytes, not 16.
type ID struct{ slot, seqLow, seqHigh uint32 }

func makeID(slot uint32, seq uint64) ID { return ID{slot, uint32(seq), uint32(seq >> 32)} }

func (id ID) seq() uint64 { return uint64(id.seqHigh)<<32 | uint64(id.seqLow) }

// node is one timer, in 48 bytes.
type node struct {
	id    uint64        // the seq it was created with; 0 while the slot is free
	when  uint64        // the deadline
	seq   uint64        // breaks ties; replaced by every move and re-arm
	delay time.Duration // the delay or interval, if flags has hasDelay
	fn    func()        // nil for a ticker, whose callback is in Queue.tickers
	pos   uint32        // its index in the heap or the wheel; if free, the next free slot plus 1
	place place
	flags flags
}

// place says which container holds a timer. Values below inHeap are buckets.
type place uint16

const (
	held    place = levels * ringSize // the bucket of timers that wait for the next pass
	inHeap        = held + 1
	running       = held + 2 // a claimed one-shot, which is in no container
)

type flags uint8

const (
	repeats  flags = 1 << iota
	hasDelay       // Refresh and ResetFromStart have something to go by
	exact          // the deadline was given as an instant, so it gets no slack
	ticker         // the callback is in Queue.tickers
)

// slab is the active set: it finds a timer by its ID with no search.
type slab struct {
	paged[node]
	free uint32 // the most recently freed slot, still warm in the cache, plus 1
}

// find returns nil for a zero, spent or foreign ID.
func (s *slab) find(id ID) *node {
	if id.slot >= s.len || id.seq() == 0 {
		return nil
	}
	if n := s.at(id.slot); n.id == id.seq() {
		return n
	}
	return nil
}

func (s *slab) alloc() (uint32, *node) {
	if s.free == 0 {
		s.free = s.grow(1) + 1
	}
	slot := s.free - 1
	n := s.at(slot)
	s.free = n.pos
	return slot, n
}

func (s *slab) release(slot uint32, n *node) {
	n.id, n.fn, n.pos = 0, nil, s.free
	s.free = slot + 1
}
