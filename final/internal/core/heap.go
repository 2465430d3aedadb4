package core

import "math/bits"

// entry repeats a node's key, so that sifting reads no node.
type entry struct {
	when, seq uint64
	slot      uint32
}

// precedes returns 1 if e comes before f, and 0 if not. It subtracts the keys
// as 128-bit numbers, because a branch here would be mispredicted half the time.
func (e *entry) precedes(f *entry) int {
	_, borrow := bits.Sub64(e.seq, f.seq, 0)
	_, borrow = bits.Sub64(e.when, f.when, borrow)
	return int(borrow)
}

// arity 4 halves the depth of a binary heap, and siblings lie side by side.
const arity = 4

// heap is the ordered set: a min-heap by (when, seq). It is indexed: each node
// knows its position, so any timer can be removed without a search.
type heap []entry

func (h *heap) push(nodes *slab, e entry) {
	*h = append(*h, e)
	h.up(nodes, len(*h)-1, e)
}

// remove sinks the hole at i to a leaf, and fills it with the last entry. That
// entry came from a leaf, so it seldom has far to rise.
func (h *heap) remove(nodes *slab, i int) {
	last := len(*h) - 1
	rest, moved := (*h)[:last], (*h)[last]
	*h = rest
	if i == last {
		return
	}
	for first := arity*i + 1; first < last; first = arity*i + 1 {
		child := rest.earliestSibling(first)
		rest.put(nodes, i, rest[child])
		i = child
	}
	rest.up(nodes, i, moved)
}

func (h heap) earliestSibling(first int) int {
	if first+arity <= len(h) {
		s := (*[arity]entry)(h[first:])
		left := s[1].precedes(&s[0])
		right := 2 + s[3].precedes(&s[2])
		return first + left + (right-left)*s[right&3].precedes(&s[left&3])
	}
	best := first
	for i := first + 1; i < len(h); i++ {
		if h[i].precedes(&h[best]) == 1 {
			best = i
		}
	}
	return best
}

// up puts e in the hole at i, or as far above it as its key belongs.
func (h heap) up(nodes *slab, i int, e entry) {
	for i > 0 {
		parent := (i - 1) / arity
		if e.precedes(&h[parent]) == 0 {
			break
		}
		h.put(nodes, i, h[parent])
		i = parent
	}
	h.put(nodes, i, e)
}

func (h heap) put(nodes *slab, i int, e entry) {
	h[i] = e
	nodes.at(e.slot).pos = uint32(i)
}
