package timer

import (
	"cmp"
	"container/heap"
	"time"
)

// dated is one of a Calendar's callbacks.
type dated struct {
	id      ID
	when    time.Time // with no monotonic reading
	arrival uint64
	fn      func()
	series  *series // nil if it runs once

	heap  *dateHeap // where it is, so that Cancel need not search; nil while it runs
	index int
}

func (d *dated) leaveHeap() {
	if d.heap != nil {
		heap.Remove(d.heap, d.index)
	}
}

// dateHeap is for container/heap. A Queue cannot do its job: a Timestamp spans
// 584 years, a date billions, and a Queue's clock never goes back.
type dateHeap []*dated

func (h dateHeap) Len() int { return len(h) }

func (h dateHeap) Less(i, j int) bool {
	return cmp.Or(h[i].when.Compare(h[j].when), cmp.Compare(h[i].arrival, h[j].arrival)) < 0
}

func (h dateHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *dateHeap) Push(x any) {
	d := x.(*dated)
	d.heap, d.index = h, len(*h)
	*h = append(*h, d)
}

func (h *dateHeap) Pop() any {
	last := len(*h) - 1
	d := (*h)[last]
	(*h)[last] = nil // Let go of the callback.
	*h = (*h)[:last]
	d.heap = nil
	return d
}
