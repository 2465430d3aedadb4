package core

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

// checkStructure verifies every invariant that the containers rely on. It does
// not settle the journal, so a node that is in it is checked only for its place.
func (q *Queue) checkStructure() error {
	parked, wheelErr := q.checkWheel()
	inLane, laneErr := q.checkLane()
	return errors.Join(q.checkHeap(), wheelErr, laneErr, q.checkSlab(parked+len(q.heap), inLane))
}

func ordered(e, f entry) bool { return e.when < f.when || e.when == f.when && e.seq <= f.seq }

func (q *Queue) checkHeap() error {
	for i, e := range q.heap {
		n := q.nodes.at(e.slot)
		if n.place != inHeap || int(n.pos) != i || !n.inJournal && (n.when != e.when || n.seq != e.seq) {
			return fmt.Errorf("heap[%d] = %+v disagrees with its node %+v", i, e, *n)
		}
		if parent := q.heap[max(i-1, 0)/arity]; !ordered(parent, e) {
			return fmt.Errorf("heap[%d] = %+v precedes its parent %+v", i, e, parent)
		}
	}
	return nil
}

func (q *Queue) checkLane() (live int, err error) {
	entries := q.lane.entries[q.lane.front:]
	for i, e := range entries {
		if !ordered(entries[max(i-1, 0)], e) {
			return 0, fmt.Errorf("the lane is out of order at %+v", e)
		}
		if n := q.nodes.at(e.slot); n.seq == e.seq {
			live++
			if n.place != inLane || n.when != e.when {
				return 0, fmt.Errorf("lane entry %+v disagrees with its node %+v", e, *n)
			}
		}
	}
	return live, nil
}

func (q *Queue) checkWheel() (parked int, err error) {
	w := &q.wheel
	blocks := 0
	for p := range place(len(w.buckets)) {
		k := &w.buckets[p]
		if bit := w.occupied[p/ringSize]>>(p%ringSize)&1 != 0; bit != (k.newest != nil) {
			return 0, fmt.Errorf("bucket %d has the wrong occupied bit", p)
		}
		if k.newest != nil && p < ringSize && (p != held || q.pass.end == 0) {
			return 0, fmt.Errorf("bucket %d should be empty", p)
		}
		for b := k.newest; b != nil; {
			if err := q.checkBlock(b, p); err != nil {
				return 0, err
			}
			blocks, parked = blocks+1, parked+bits.OnesCount64(b.live)
			if b = b.prev; b == k.newest {
				break
			}
		}
	}
	for b := w.blocks.free; b != nil; b = b.next {
		blocks++
	}
	if blocks != len(w.blocks.all) {
		return 0, fmt.Errorf("%d blocks are in use or free, of %d", blocks, len(w.blocks.all))
	}
	return parked, nil
}

func (q *Queue) checkBlock(b *block, p place) error {
	k := &q.wheel.buckets[p]
	if count := bits.OnesCount64(b.live); b.place != p || b.next.prev != b || count == 0 || b != k.newest && count <= sparse {
		return fmt.Errorf("bucket %d has a bad block %+v", p, *b)
	}
	for i, slot := range b.slots {
		if b.live>>i&1 == 0 {
			continue
		}
		n := q.nodes.at(slot)
		if n.place != p || n.pos != b.base+uint32(i) || !n.inJournal && n.when < k.earliest {
			return fmt.Errorf("position %d of bucket %d %+v disagrees with its node %+v", b.base+uint32(i), p, *k, *n)
		}
		if level := uint(p/ringSize) - 1; p != held && !n.inJournal {
			index := n.when >> shift(level)
			if ahead := index - q.wheel.cursor>>shift(level); ahead < 1 || ahead > ringSize || bucketAt(level, index) != p {
				return fmt.Errorf("node %+v is in the wrong bucket for cursor %d", *n, q.wheel.cursor)
			}
		}
	}
	return nil
}

// checkSlab counts the nodes in each state against what the containers hold.
func (q *Queue) checkSlab(indexed, lane int) error {
	type census struct{ free, pending, tickers, noted, indexed, lane int }
	var found census
	count := func(counter *int, yes bool) {
		if yes {
			*counter++
		}
	}
	for slot := range q.nodes.len {
		n := q.nodes.at(slot)
		if n.id == 0 && (n.fn != nil || n.seq != 0) || !n.inJournal && (n.seq == 0) != (n.place == nowhere) {
			return fmt.Errorf("slot %d is in no valid state: %+v", slot, *n)
		}
		count(&found.free, n.id == 0)
		count(&found.pending, n.seq != 0)
		count(&found.tickers, n.id != 0 && n.flags&ticker != 0)
		count(&found.noted, n.inJournal && slices.Contains(q.journal.slots[:q.journal.len], slot))
		count(&found.indexed, n.place >= inHeap)
		count(&found.lane, n.place == inLane && !n.inJournal)
	}
	want := census{0, q.pending, len(q.tickers), int(q.journal.len), indexed, lane}
	for next := q.nodes.free; next != 0 && want.free <= found.free; next = uint32(q.nodes.at(next - 1).when) {
		want.free++
	}
	if found != want {
		return fmt.Errorf("the slab has %+v, but the containers %+v", found, want)
	}
	return nil
}
