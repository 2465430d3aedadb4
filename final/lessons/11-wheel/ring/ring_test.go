package ring_test

import (
	"testing"
	"time"

	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/guard"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/ordertest"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/rules"
	"example.com/timerlab/final/lessons/10-slab-and-heap/queue"
	"example.com/timerlab/final/lessons/11-wheel/kit/bucketrules"
	"example.com/timerlab/final/lessons/11-wheel/ring"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
)

const ms = time.Millisecond

func TestRingRules(t *testing.T) {
	guard.Run(t, "a timer waits in its bucket, lap after lap, until its tick", func(t *testing.T) {
		r := ring.New(clock.Start)
		r.Set(heap.Entry{When: ordertest.At(200 * ms)})
		bucketrules.Has(t, "after Set(200ms)", r.Snapshot(), "cursor 0, level 0 index 8")
		r.Due(ordertest.At(136 * ms))
		bucketrules.Has(t, "after Due(136ms)", r.Snapshot(), "cursor 136, level 0 index 8")
		r.Due(ordertest.At(200 * ms))
		bucketrules.Has(t, "after Due(200ms)", r.Snapshot(), "cursor 200, heap")
		r.Due(ordertest.At(100 * ms))
		bucketrules.Has(t, "after Due(100ms), since the cursor never goes back", r.Snapshot(), "cursor 200, heap")
	})
	guard.Run(t, "a cursor that jumps several laps takes the timers of them all", func(t *testing.T) {
		r := ring.New(clock.Start)
		r.Set(heap.Entry{When: ordertest.At(100 * ms)})
		r.Due(ordertest.At(300 * ms))
		bucketrules.Has(t, "after Set(100ms) and Due(300ms)", r.Snapshot(), "cursor 300, heap")
	})
	guard.Run(t, "Next is when the cursor next reaches a bucket in use", func(t *testing.T) {
		r := ring.New(clock.Start)
		r.Set(heap.Entry{When: ordertest.At(200 * ms)})
		for _, want := range []time.Duration{8 * ms, 72 * ms, 136 * ms, 200 * ms} {
			check.Equal(t, "Next, for one timer at 200ms", want.String(), ordertest.Show(r.Next()))
			r.Due(ordertest.At(want))
		}
	})
	ordertest.Check(t, func(t *testing.T) *ordertest.Rig {
		r := ring.New(clock.Start)
		return ordertest.NewRig(t, r, func() string { return bucketrules.Fault(r.Snapshot()) })
	})
	rules.Check(t, func(*testing.T) rules.Lesson { return rules.Of(queue.New(clock.System{}, ring.New(timestamp.Now()))) })
}
