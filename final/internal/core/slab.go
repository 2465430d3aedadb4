package core

import "time"

// ID names a timer the way muduo's TimerId does: where it is, and a sequence
// number that proves it is still the same timer. The number is unique across
// all queues. It is kept in halves so that an ID takes 12 bytes, not 16.
type ID struct{ slot, seqLow, seqHigh uint32 }

func makeID(slot uint32, seq uint64) ID { return ID{slot, uint32(seq), uint32(seq >> 32)} }

func (id ID) seq() uint64 { return uint64(id.seqHigh)<<32 | uint64(id.seqLow) }

// node is one timer, in 48 bytes. Half of all nodes straddle two cache lines, so
// the key is at both ends: reading it fetches the whole node.
type node struct {
	when  uint64        // the deadline; in a free slot, the next free slot plus 1
	id    uint64        // the seq it was created with; 0 while the slot is free
	delay time.Duration // the delay or interval, if flags has hasDelay
	fn    func()        // nil for a ticker, whose callback is in Queue.tickers
	flags flags

	// Where the slot is filed. This is out of date while it is in the journal.
	inJournal bool
	place     place
	pos       uint32 // its position in the heap or the wheel

	seq uint64 // breaks ties; replaced by every move and re-arm; 0 unless it is pending
}

// place says which container holds a slot: one of these, or from ringSize up, a
// bucket on one of the wheel's levels.
type place uint16

const (
	nowhere place = 0
	inLane  place = 1
	inHeap  place = 2
	held    place = 3 // the bucket of timers that wait for the next pass
)

type flags uint8

const (
	repeats  flags = 1 << iota
	hasDelay       // Refresh and ResetFromStart have something to go by
	exact          // the deadline was given as an instant, so it gets no slack
	ticker         // the callback is in Queue.tickers
)

// pageSize is how many nodes the slab grows by. One slice would copy tens of
// megabytes under the lock when it grew, and then leave a quarter unused.
const pageSize = 1024

// slab is the active set: it finds a timer by its ID with no search.
type slab struct {
	pages []*[pageSize]node
	len   uint32 // slots that have ever been used
	free  uint32 // the most recently freed slot, still warm in the cache, plus 1
}

func (s *slab) at(slot uint32) *node { return &s.pages[slot/pageSize][slot%pageSize] }

// find returns nil for a zero, spent or foreign ID.
func (s *slab) find(id ID) *node {
	if int(id.slot/pageSize) >= len(s.pages) || id.seq() == 0 {
		return nil
	}
	if n := s.at(id.slot); n.id == id.seq() {
		return n
	}
	return nil
}

// alloc takes a slot from the free list, which must not be empty.
func (s *slab) alloc() (uint32, *node) {
	slot := s.free - 1
	n := s.at(slot)
	s.free = uint32(n.when)
	return slot, n
}

func (s *slab) release(slot uint32, n *node) {
	n.id, n.fn, n.when = 0, nil, uint64(s.free)
	s.free = slot + 1
}
