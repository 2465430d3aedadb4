package wheel_test

import (
	"fmt"
	"testing"
	"time"

	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/guard"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/ordertest"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/rules"
	"example.com/timerlab/final/lessons/10-slab-and-heap/queue"
	"example.com/timerlab/final/lessons/11-wheel/kit/bucketrules"
	"example.com/timerlab/final/lessons/11-wheel/wheel"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
)

const ms = time.Millisecond

// withTimer returns a wheel whose cursor has reached now, and that was then given one timer.
func withTimer(now, when time.Duration) *wheel.Wheel {
	w := wheel.New(clock.Start)
	w.Due(ordertest.At(now))
	w.Set(heap.Entry{When: ordertest.At(when)})
	return w
}

func TestWheelRules(t *testing.T) {
	guard.Run(t, "Due moves the cursor to now, and never back", func(t *testing.T) {
		w := wheel.New(clock.Start)
		w.Due(ordertest.At(100 * ms))
		bucketrules.Has(t, "after Due(100ms)", w.Snapshot(), "cursor 100")
		w.Due(ordertest.At(50 * ms))
		bucketrules.Has(t, "and then Due(50ms)", w.Snapshot(), "cursor 100")
	})
	guard.Run(t, "a timer's level is the highest digit in which it differs from the cursor", func(t *testing.T) {
		for _, c := range []struct {
			tick  time.Duration
			place string
		}{
			{99, "heap"}, {100, "heap"}, {101, "level 0 index 37"}, {120, "level 0 index 56"}, {127, "level 0 index 63"},
			{128, "level 1 index 2"}, {500, "level 1 index 7"}, {4095, "level 1 index 63"},
			{4096, "level 2 index 1"}, {30000, "level 2 index 7"}, {1 << 40, "level 6 index 16"},
		} {
			bucketrules.Has(t, fmt.Sprintf("a timer at tick %d", c.tick), withTimer(100*ms, c.tick*ms).Snapshot(), "cursor 100, "+c.place)
		}
	})
	guard.Run(t, "a bucket starts at the cursor's higher digits, its own index, and zeros", func(t *testing.T) {
		for _, c := range []struct{ cursor, tick, start time.Duration }{
			{100, 120, 120}, {100, 500, 448}, {100, 30000, 28672}, {28700, 30000, 29952},
		} {
			what := fmt.Sprintf("NextCascade, with the cursor at %d and a timer at tick %d", c.cursor, c.tick)
			check.Equal(t, what, (c.start * ms).String(), ordertest.Show(withTimer(c.cursor*ms, c.tick*ms).NextCascade()))
		}
	})
	guard.Run(t, "each cascade moves the cursor to one bucket, and its timers down", func(t *testing.T) {
		w := withTimer(100*ms, 30000*ms)
		for i, want := range []string{
			"cursor 28672, level 1 index 20", "cursor 29952, level 0 index 48", "cursor 30000, heap", "cursor 30000, heap",
		} {
			w.Cascade()
			bucketrules.Has(t, fmt.Sprint("a timer at tick 30000, after cascade ", i+1), w.Snapshot(), want)
		}
		check.Equal(t, "NextCascade, with no bucket in use", "never", ordertest.Show(w.NextCascade()))
	})
	guard.Run(t, "a timer that is put off stays where it is, until its bucket's cascade", func(t *testing.T) {
		w := withTimer(0, 30000*ms)
		w.Set(heap.Entry{When: ordertest.At(50000 * ms), Seq: 1})
		bucketrules.Has(t, "after a move from tick 30000 to 50000", w.Snapshot(), "cursor 0, level 2 index 7")
		w.Cascade()
		bucketrules.Has(t, "after that bucket's cascade", w.Snapshot(), "cursor 28672, level 2 index 12")
	})
	ordertest.Check(t, func(t *testing.T) *ordertest.Rig {
		w := wheel.New(clock.Start)
		return ordertest.NewRig(t, w, func() string { return bucketrules.Fault(w.Snapshot()) })
	})
	rules.Check(t, func(*testing.T) rules.Lesson { return rules.Of(queue.New(clock.System{}, wheel.New(timestamp.Now()))) })
}
