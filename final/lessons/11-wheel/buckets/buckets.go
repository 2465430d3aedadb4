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

// A node is one slot's place in a list.
type node struct {
	entry      heap.Entry
	bucket     int // or none
	prev, next int // slots, or none
}

// A Table is a row of buckets. A slot is in at most one of them.
type Table struct {
	nodes []node   // by slot; as long as the largest slot needs
	first []int    // by bucket: the slot at the front of its list, or none
	used  []uint64 // a bitmap: bit b%wordBits of word b/wordBits is set if bucket b is not empty
}

// New returns n empty buckets, numbered from 0.
func New(n int) *Table {
	return &Table{
		first: slices.Repeat([]int{none}, n),
		used:  make([]uint64, (n+wordBits-1)/wordBits),
	}
}

// Add puts e at the front of a bucket. It panics with "buckets: the slot is
// already in a bucket" if it is, since linking it twice could make a list endless.
func (t *Table) Add(bucket int, e heap.Entry) {
	for len(t.nodes) <= e.Slot {
		t.nodes = append(t.nodes, node{bucket: none})
	}
	if t.Find(e.Slot) != nil {
		panic("buckets: the slot is already in a bucket")
	}
	next := t.first[bucket]
	t.nodes[e.Slot] = node{entry: e, bucket: bucket, prev: none, next: next}
	if next != none {
		t.nodes[next].prev = e.Slot
	}
	t.first[bucket] = e.Slot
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
	n := &t.nodes[slot]
	if n.prev == none {
		t.first[n.bucket] = n.next
	} else {
		t.nodes[n.prev].next = n.next
	}
	if n.next != none {
		t.nodes[n.next].prev = n.prev
	}
	if t.Empty(n.bucket) {
		t.used[n.bucket/wordBits] &^= 1 << (n.bucket % wordBits)
	}
	n.bucket = none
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
			n := t.nodes[slot] // a copy, because the body may change the links
			if !yield(n.entry) {
				return
			}
			slot = n.next
		}
	}
}
