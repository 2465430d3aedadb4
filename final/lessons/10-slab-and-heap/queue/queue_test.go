package queue_test

import (
	"testing"
	"time"

	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/guard"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/rules"
	"example.com/timerlab/final/lessons/10-slab-and-heap/queue"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestQueueRules(t *testing.T) {
	rules.Check(t, func(*testing.T) rules.Lesson { return rules.Of(queue.New(clock.System{}, heap.New())) })

	guard.Run(t, "RunExpired counts the callbacks", func(t *testing.T) {
		q := queue.New(clock.NewManual(), heap.New())
		q.RunAfter(0, func() {})
		q.RunAfter(0, func() {})
		q.RunAfter(time.Second, func() {})
		check.Equal(t, "callbacks run", 2, q.RunExpired())
	})
	guard.Run(t, "Take returns one callback and runs none, and EndPass loses none", func(t *testing.T) {
		q, ran := queue.New(clock.NewManual(), heap.New()), ""
		a := q.RunAfter(0, func() { ran += "A" })
		q.RunAfter(0, func() { ran += "B" })
		q.BeginPass()
		fn := q.Take()
		check.Equal(t, "run by Take", "", ran)
		fn()
		q.EndPass()
		check.Equal(t, "Reset of A after EndPass", false, q.Reset(a, 0))
		q.RunExpired()
		check.Equal(t, "run by both passes", "AB", ran)
	})
	guard.Run(t, "a pass inside a pass panics, and leaves the first open", func(t *testing.T) {
		q := queue.New(clock.NewManual(), heap.New())
		q.BeginPass()
		check.Panics(t, "a pass is already under way", func() { q.RunExpired() })
		check.Panics(t, "a pass is already under way", q.BeginPass)
	})
	guard.Run(t, "a refused call takes no slot", func(t *testing.T) {
		q := queue.New(clock.NewManual(), heap.New())
		check.Panics(t, "nil callback", func() { q.RunAfter(0, nil) })
		check.Panics(t, "interval is not positive", func() { q.RunEvery(0, func() {}) })
		check.Equal(t, "slots", 0, len(q.Snapshot().Slots))
	})
	guard.Run(t, "timers that come and go use the same slots, and allocate nothing", func(t *testing.T) {
		q := queue.New(clock.NewManual(), heap.New())
		addAnother := func() { q.RunAfter(0, func() {}) }
		allocations := testing.AllocsPerRun(1, func() {
			for range 1000 {
				q.Cancel(q.RunAfter(time.Second, addAnother))
				q.RunAfter(0, addAnother)
				q.RunExpired()
				q.RunExpired()
			}
		})
		check.Equal(t, "slots, for two timers at a time", 2, len(q.Snapshot().Slots))
		check.Equal(t, "allocations (does the list of held timers keep growing?)", 0, allocations)
	})
}
