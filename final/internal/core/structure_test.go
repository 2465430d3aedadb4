package core

import (
	"errors"
	"fmt"
	"slices"
)

// checkStructure verifies every invariant that the containers rely on.
func (q *Queue) checkStructure() error {
	s := &q.ordered
	var entries [inWheel + 1]int // how many current entries each place has
	return errors.Join(s.checkHeap(&entries[inHeap]), s.checkLane(&entries[inLane]), s.checkWheel(&entries[inWheel]), q.checkSlab(&entries))
}

func (h *heap) checkOrder() error {
	for i, e := range h.entries {
		if parent := h.entries[max(i-1, 0)/arity]; e.before(parent) {
			return fmt.Errorf("heap[%d] = %+v precedes its parent %+v", i, e, parent)
		}
	}
	return nil
}

func (s *orderedSet) checkHeap(count *int) error {
	*count = len(s.heap.entries)
	for i, e := range s.heap.entries {
		if n := s.nodes.at(e.item); n.place != inHeap || int(n.pos) != i || n.when != e.when || n.seq != e.seq {
			return fmt.Errorf("heap[%d] = %+v disagrees with its node %+v", i, e, *n)
		}
	}
	return s.heap.checkOrder()
}

func (s *orderedSet) checkLane(count *int) error {
	entries := s.lane.entries[s.lane.front:]
	for i, e := range entries {
		if e.before(entries[max(i-1, 0)]) {
			return fmt.Errorf("the lane is out of order at %+v", e)
		}
		if n := s.nodes.at(e.item); e.isInLane(n) {
			*count++
			if n.place != inLane || n.when != e.when {
				return fmt.Errorf("lane entry %+v disagrees with its node %+v", e, *n)
			}
		}
	}
	return nil
}

func (s *orderedSet) checkWheel(count *int) error {
	w := &s.wheel
	inUse := 1 // noBlock
	for level, h := range w.levels {
		if level == held && s.holdAfter == never && len(h.entries) > 0 {
			return errors.New("timers are held between passes")
		}
		for pos, key := range h.entries {
			if b := w.blocks.all[key.item]; int(b.level) != level || int(b.heapPos) != pos || b.earliest != key.when {
				return fmt.Errorf("block %+v disagrees with its key %+v, at %d on level %d", b, key, pos, level)
			}
			if err := s.checkBlock(key, count); err != nil {
				return err
			}
		}
		if err := h.checkOrder(); err != nil {
			return err
		}
		inUse += len(h.entries)
	}
	for bucket, number := range w.filling {
		if number != noBlock && (int(w.blocks.all[number].bucket) != bucket || slices.Contains(w.blocks.free, number)) {
			return fmt.Errorf("bucket %d is filling a block that is not its own", bucket)
		}
	}
	if inUse+len(w.blocks.free) != len(w.blocks.all) {
		return fmt.Errorf("%d blocks are in use and %d free, of %d", inUse, len(w.blocks.free), len(w.blocks.all))
	}
	first, nextRefileAt := w.first, w.nextRefileAt
	w.survey()
	if first != w.first || nextRefileAt != w.nextRefileAt {
		return fmt.Errorf("the survey was out of date: %+v, %d", first, nextRefileAt)
	}
	return nil
}

func (s *orderedSet) checkBlock(key entry, count *int) error {
	b, stale := s.wheel.blocks.all[key.item], uint8(0)
	for i, slot := range b.slots[:b.len] {
		n := s.nodes.at(slot)
		if n.place != inWheel || n.pos != position(key.item, i) {
			stale++
			continue
		}
		*count++
		if (entry{n.when, n.seq, slot}).before(key) || b.level == held && n.seq <= s.holdAfter {
			return fmt.Errorf("node %+v does not belong in block %+v, with key %+v", *n, b, key)
		}
	}
	if filling := s.wheel.filling[b.bucket] == key.item; stale != b.stale || stale >= compactAt || filling == (b.len == blockSize) {
		return fmt.Errorf("block %+v has %d stale entries, and filling is %t", b, stale, filling)
	}
	return nil
}

// legal is where a node in each state may be.
var legal = map[state][]place{free: {nowhere, inWheel}, pending: {inHeap, inLane, inWheel}, running: {nowhere}, excused: {nowhere}}

// checkSlab counts the nodes in each state against what the containers hold.
func (q *Queue) checkSlab(entries *[inWheel + 1]int) error {
	var states [excused + 1]int
	var places [inWheel + 1]int
	extras, chained := 0, 0
	for slot := uint32(noSlot + 1); slot <= q.active.lastSlot; slot++ {
		n := q.active.at(slot)
		if !slices.Contains(legal[n.state], n.place) || n.state == free && n.fn != nil {
			return fmt.Errorf("slot %d is in no valid state: %+v", slot, *n)
		}
		if n.state != free && n.flags&hasExtra != 0 {
			extras++
		}
		states[n.state]++
		places[n.place]++
	}
	for next := q.active.firstFree; next != noSlot && chained <= states[free]; next = q.active.at(next).nextFree {
		chained++
	}
	places[nowhere] = 0
	if places != *entries || states[free] != chained || states[pending] != q.pending || extras != q.extras.count() {
		return fmt.Errorf("the slab has states %v, places %v and %d extras; but %d slots are chained, %d pending, and there are entries %v and %d extras",
			states, places, extras, chained, q.pending, *entries, q.extras.count())
	}
	return nil
}

func (x *extras) count() (n int) {
	for _, page := range x.pages {
		for _, e := range page {
			if e.tick != nil {
				n++
			}
		}
	}
	return n
}
