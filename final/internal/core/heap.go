package core

import "math/bits"

// entry repeats a key, so that comparing two timers reads no node.
type entry struct {
	when, seq uint64
	item      uint32 // what has the key: a timer's slot, or in the wheel a block's number
}

// noEntry is the first entry when there is none. Every other is before it.
var noEntry = entry{when: never, seq: never}

func (e entry) before(f entry) bool { return e.oneIfBefore(f) == 1 }

// oneIfBefore subtracts the keys as 128-bit numbers, and returns the borrow.
// That takes no branch, which in a heap would be mispredicted half the time.
func (e entry) oneIfBefore(f entry) int {
	_, borrow := bits.Sub64(e.seq, f.seq, 0)
	_, borrow = bits.Sub64(e.when, f.when, borrow)
	return int(borrow)
}

const arity = 4 // halves the depth of a binary heap, and siblings lie side by side

// heap is a min-heap by (when, seq). It tells its owner where each entry is, so
// that any entry can be removed without a search.
type heap struct {
	entries []entry // the children of i are arity*i+1 to arity*i+arity
	owner   interface{ setPos(item, pos uint32) }
}

func (h *heap) len() int { return len(h.entries) }

func (h *heap) first() entry {
	if len(h.entries) == 0 {
		return noEntry
	}
	return h.entries[0]
}

func (h *heap) push(e entry) {
	h.entries = append(h.entries, e)
	h.up(len(h.entries)-1, e)
}

// remove sinks the hole at i to a leaf, and fills it with the last entry. That
// came from a leaf and seldom has far to rise, so this takes fewer comparisons
// than sinking it from i.
func (h *heap) remove(i int) {
	last := len(h.entries) - 1
	moved := h.entries[last]
	h.entries = h.entries[:last]
	if i == last {
		return
	}
	for arity*i+1 < last {
		child := h.earliestChild(i)
		h.put(i, h.entries[child])
		i = child
	}
	h.up(i, moved)
}

// earliestChild is for an entry that has at least one child.
func (h *heap) earliestChild(parent int) int {
	earliest := arity*parent + 1
	end := min(earliest+arity, len(h.entries))
	for child := earliest + 1; child < end; child++ {
		earliest += (child - earliest) * h.entries[child].oneIfBefore(h.entries[earliest])
	}
	return earliest
}

// up puts e in the hole at i, or as far above it as its key belongs.
func (h *heap) up(i int, e entry) {
	for i > 0 {
		parent := (i - 1) / arity
		if !e.before(h.entries[parent]) {
			break
		}
		h.put(i, h.entries[parent])
		i = parent
	}
	h.put(i, e)
}

func (h *heap) put(i int, e entry) {
	h.entries[i] = e
	h.owner.setPos(e.item, uint32(i))
}
