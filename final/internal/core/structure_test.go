package core

import (
	"errors"
	"fmt"
)

// checkStructure verifies every invariant that the containers rely on.
func (q *Queue) checkStructure() error {
	parked, wheelErr := q.checkWheel()
	err := errors.Join(q.checkHeap(), wheelErr, q.checkSlab())
	if err == nil && parked+len(q.heap) != q.pending {
		err = fmt.Errorf("%d timers in the wheel and %d in the heap, but %d pending", parked, len(q.heap), q.pending)
	}
	return err
}

func (q *Queue) checkHeap() error {
	for i, e := range q.heap {
		n := q.nodes.at(e.slot)
		if n.id == 0 || n.place != inHeap || int(n.pos) != i || n.when != e.when || n.seq != e.seq {
			return fmt.Errorf("heap[%d] = %+v disagrees with its node %+v", i, e, *n)
		}
		if p := q.heap[max(i-1, 0)/arity]; p.when > e.when || p.when == e.when && p.seq > e.seq {
			return fmt.Errorf("heap[%d] = %+v precedes its parent %+v", i, e, p)
		}
	}
	return nil
}

func (q *Queue) checkWheel() (parked int, err error) {
	w := &q.wheel
	blocks := uint32(0)
	for p := range held + 1 {
		b, level := w.buckets[p], uint(p/ringSize)
		if bit := w.occupied[level]>>(p%ringSize)&1 != 0; bit != (b.top != 0) {
			return 0, fmt.Errorf("bucket %d has top %d, but its occupied bit is %v", p, b.top, bit)
		}
		if p == held && b.top != 0 && q.pass.end == 0 {
			return 0, errors.New("timers are held between passes")
		}
		for top := b.top; top != 0; top = *w.cells.at(top - top%blockSize) {
			blocks++
			for pos := top; pos%blockSize != 0; pos-- {
				parked++
				n := q.nodes.at(*w.cells.at(pos))
				if n.id == 0 || n.place != p || n.pos != pos || n.when < b.earliest {
					return 0, fmt.Errorf("cell %d of bucket %d %+v disagrees with its node %+v", pos, p, b, *n)
				}
				index := n.when >> shift(level)
				ahead := index - w.cursor>>shift(level)
				if p != held && (ahead < 1 || ahead > ringSize || place(index%ringSize) != p%ringSize) {
					return 0, fmt.Errorf("node %+v is in the wrong bucket for cursor %d", *n, w.cursor)
				}
			}
		}
	}
	for free := w.cells.free; free != 0; free = *w.cells.at(free - 1) {
		blocks++
	}
	if blocks*blockSize != w.cells.len {
		return 0, fmt.Errorf("%d blocks are in use or free, of %d", blocks, w.cells.len/blockSize)
	}
	return parked, nil
}

func (q *Queue) checkSlab() error {
	var free, linked, tickers int
	for slot := range q.nodes.len {
		switch n := q.nodes.at(slot); {
		case n.id == 0 && n.fn != nil:
			return fmt.Errorf("free slot %d keeps its callback", slot)
		case n.id == 0:
			free++
		case n.place != running:
			linked++
			if n.flags&ticker != 0 {
				tickers++
			}
		}
	}
	for next := q.nodes.free; next != 0 && free >= 0; next = q.nodes.at(next - 1).pos {
		free--
	}
	if free != 0 || linked != q.pending || tickers != len(q.tickers) {
		return fmt.Errorf("slab: free list off by %d; %d linked, %d pending; %d tickers, %d in the map",
			free, linked, q.pending, tickers, len(q.tickers))
	}
	return nil
}
