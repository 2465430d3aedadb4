// Package buckets keeps timers in numbered buckets, in no order. A bucket is a
// list, linked both ways by slot numbers, so a timer joins or leaves it in one
// step, and nothing is allocated once every slot has its node.
//
//	first[7] ──▶ slot 4 ◀──▶ slot 0 ◀──▶ slot 9
package buckets

import (
	"iter"
	"math/bits"
	"slices"

	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
)

// none ends a list, and is the bucket of a slot that is in no bucket.
const none = -1

// wordBits is how many buckets one word of the bitmap stands for.
const wordBits = 64

// A node says what one slot has in the table, and in which bucket.
type node struct {
	entry  heap.Entry
	bucket int // or none
}

// A link holds the slots on either side of one, or none. Removing a slot writes
// to both of theirs. So links are small, and kept apart from the nodes: a million
// take 8 MB, and have a fair chance of being in the processor's cache.
type link struct{ prev, next int32 }

// A Table is a row of buckets. A slot is in at most one of them.
type Table struct {
	nodes []node   // by slot; as long as the largest slot needs
	links []link   // by slot; as long as nodes
	first []int32  // by bucket: the slot at the front of its list, or none
	used  []uint64 // a bitmap: bit b%wordBits of word b/wordBits is set if bucket b is not empty
}

// New returns n empty buckets, numbered from 0.
func New(n int) *Table {
	return &Table{
		first: slices.Repeat([]int32{none}, n),
		used:  make([]uint64, (n+wordBits-1)/wordBits),
	}
}

// Add puts e at the front of a bucket. It panics with "buckets: the slot is
// already in a bucket" if it is, since linking it twice could make a list endless.
func (t *Table) Add(bucket int, e heap.Entry) {
	for len(t.nodes) <= e.Slot {
		t.nodes = append(t.nodes, node{bucket: none})
		t.links = append(t.links, link{})
	}
	if t.Find(e.Slot) != nil {
		panic("buckets: the slot is already in a bucket")
	}
	slot := int32(e.Slot)
	next := t.first[bucket]
	t.nodes[slot] = node{entry: e, bucket: bucket}
	t.links[slot] = link{prev: none, next: next}
	if next != none {
		t.links[next].prev = slot
	}
	t.first[bucket] = slot
	t.used[bucket/wordBits] |= 1 << (bucket % wordBits)
}

// Find returns a slot's entry, or nil if the slot is in no bucket. The caller
// may change its When and Seq. The pointer is good until the next Add.
func (t *Table) Find(slot int) *heap.Entry {
	if slot >= len(t.nodes) || t.nodes[slot].bucket == none {
		return nil
	}
	return &t.nodes[slot].entry
}

// Remove takes a slot out of its bucket, if it is in one.
func (t *Table) Remove(slot int) {
	if t.Find(slot) == nil {
		return
	}
	bucket := t.nodes[slot].bucket
	l := t.links[slot]
	t.nodes[slot].bucket = none
	if l.prev == none {
		t.first[bucket] = l.next
	} else {
		t.links[l.prev].next = l.next
	}
	if l.next != none {
		t.links[l.next].prev = l.prev
	}
	if t.Empty(bucket) {
		t.used[bucket/wordBits] &^= 1 << (bucket % wordBits)
	}
}

// Empty reports whether a bucket has no entry.
func (t *Table) Empty(bucket int) bool { return t.first[bucket] == none }

// Lowest returns the lowest bucket that is not empty, or false if all are. It
// reads only the bitmap, and so passes 64 empty buckets in one step.
func (t *Table) Lowest() (bucket int, ok bool) {
	for i, word := range t.used {
		if word != 0 {
			return i*wordBits + bits.TrailingZeros64(word), true
		}
	}
	return 0, false
}

// All yields a bucket's entries, from the front. The loop's body may remove the
// entry that it was given, and may add it to any bucket.
func (t *Table) All(bucket int) iter.Seq[heap.Entry] {
	return func(yield func(heap.Entry) bool) {
		for slot := t.first[bucket]; slot != none; {
			next := t.links[slot].next // The body may change it.
			if !yield(t.nodes[slot].entry) {
				return
			}
			slot = next
		}
	}
}
