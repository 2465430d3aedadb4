package heap_test

import (
	"testing"
	"time"

	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/guard"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/ordertest"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestHeapRules(t *testing.T) {
	guard.Run(t, "Before goes by deadline, and then by sequence number", func(t *testing.T) {
		a, b, c := heap.Entry{When: 1, Seq: 2, Slot: 2}, heap.Entry{When: 1, Seq: 3, Slot: 1}, heap.Entry{When: 2, Seq: 1}
		check.Equal(t, "the earlier deadline is before the later", true, a.Before(c))
		check.Equal(t, "the later deadline, with the lower Seq, is before the earlier", false, c.Before(a))
		check.Equal(t, "in a tie, the lower Seq is before the higher", true, a.Before(b))
		check.Equal(t, "in a tie, the higher Seq is before the lower", false, b.Before(a))
	})
	guard.Run(t, "Next is exactly the earliest deadline", func(t *testing.T) {
		h := heap.New()
		h.Set(heap.Entry{When: ordertest.At(2 * time.Second), Slot: 0})
		h.Set(heap.Entry{When: ordertest.At(time.Second), Slot: 1})
		check.Equal(t, "Next, with entries at 2s and 1s", "1s", ordertest.Show(h.Next()))
	})
	ordertest.Check(t, func(t *testing.T) *ordertest.Rig {
		h := heap.New()
		return ordertest.NewRig(t, h, h.Fault)
	})
}
