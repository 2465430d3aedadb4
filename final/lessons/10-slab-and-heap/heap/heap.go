// Package heap keeps timers in just enough order to know the earliest. A heap
// is a slice, read as a tree in which no entry comes before its parent.
//
//	position   0   1   2   3   4            10          the children of i are
//	deadline  10  20  60  50  30         20    60       2i+1 and 2i+2, and
//	                                   50  30           its parent is (i-1)/2
//
// This one is indexed: it knows the position of each timer's entry, so a timer
// can be moved or removed with no search.
package heap

import "example.com/timerlab/step01-timestamp/timestamp"

// An Entry is a timer's place in the order.
type Entry struct {
	When timestamp.Timestamp
	Seq  uint64 // settles a tie: the lower goes first
	Slot int    // names the timer
}

// Before reports whether e's timer runs before other's.
func (e Entry) Before(other Entry) bool {
	if e.When != other.When {
		return e.When < other.When
	}
	return e.Seq < other.Seq
}

// absent is the position of a slot that has no entry.
const absent = -1

// A Heap holds at most one entry for each slot.
type Heap struct {
	entries  []Entry // the tree
	position []int   // by slot: its index in entries, or absent; as long as the largest slot needs
}

// New returns an empty heap.
func New() *Heap { return &Heap{} }

// Set makes e the entry of its slot, in place of any that the slot had.
func (h *Heap) Set(e Entry) {
	for len(h.position) <= e.Slot {
		h.position = append(h.position, absent)
	}
	i := h.position[e.Slot]
	if i == absent {
		i = len(h.entries)
		h.entries = append(h.entries, e)
	}
	h.fill(i, e)
}

// Remove takes out a slot's entry, if it has one.
func (h *Heap) Remove(slot int) {
	if slot >= len(h.position) || h.position[slot] == absent {
		return
	}
	hole, last := h.position[slot], len(h.entries)-1
	moved := h.entries[last]
	h.entries = h.entries[:last]
	h.position[slot] = absent
	if hole != last {
		h.fill(hole, moved)
	}
}

// Due returns the first entry, if it is due at or before now. It leaves it in the heap.
func (h *Heap) Due(now timestamp.Timestamp) (Entry, bool) {
	if len(h.entries) == 0 || h.entries[0].When > now {
		return Entry{}, false
	}
	return h.entries[0], true
}

// Next returns the earliest deadline, or timestamp.Never if the heap is empty.
func (h *Heap) Next() timestamp.Timestamp {
	if len(h.entries) == 0 {
		return timestamp.Never
	}
	return h.entries[0].When
}

// fill puts e into a tree that is in order but for a hole, a position whose
// entry is no longer wanted. The hole first moves to where e belongs.
func (h *Heap) fill(hole int, e Entry) {
	hole = h.up(hole, e)
	hole = h.down(hole, e)
	h.put(hole, e)
}

// up moves the hole toward the root, past every parent that e comes before, and
// returns where it stops.
func (h *Heap) up(hole int, e Entry) int {
	for hole > 0 {
		parent := (hole - 1) / 2
		if !e.Before(h.entries[parent]) {
			break
		}
		h.put(hole, h.entries[parent])
		hole = parent
	}
	return hole
}

// down moves the hole toward the leaves, until no child comes before e, and
// returns where it stops.
func (h *Heap) down(hole int, e Entry) int {
	for 2*hole+1 < len(h.entries) {
		child := 2*hole + 1
		if right := child + 1; right < len(h.entries) && h.entries[right].Before(h.entries[child]) {
			child = right
		}
		if !h.entries[child].Before(e) {
			break
		}
		h.put(hole, h.entries[child])
		hole = child
	}
	return hole
}

// put stores e at position i, and notes that its slot's entry is now there.
func (h *Heap) put(i int, e Entry) {
	h.entries[i] = e
	h.position[e.Slot] = i
}
