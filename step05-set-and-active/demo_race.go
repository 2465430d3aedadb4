package main

import (
	"container/heap"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/.kit/stage"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step04-sorted-list/listqueue"
	"example.com/timerlab/step05-set-and-active/timerset"
	"example.com/timerlab/step05-set-and-active/treequeue"
)

// A contender is a container of timers, cut down to the two calls being timed.
type contender struct {
	name        string
	add, cancel func(*timer.Timer)
	size        func() int
	save        func() (restore func()) // to undo adds, where cancelling them would take far longer
}

func contenders() []contender {
	c := clock.NewManual()
	list, tree := listqueue.New(c, alarm.NewManual(c)), treequeue.New(c, alarm.NewManual(c))
	h := &timerHeap{}
	return []contender{{
		"sorted list",
		func(t *timer.Timer) { stage.Must(list.Add(t)) },
		func(t *timer.Timer) { list.Remove(t) },
		list.Len,
		nil,
	}, {
		"heap",
		func(t *timer.Timer) { heap.Push(h, t) },
		func(t *timer.Timer) { heap.Remove(h, slices.Index(*h, t)) },
		h.Len,
		func() func() {
			saved := slices.Clone(*h)
			return func() { *h = append((*h)[:0], saved...) }
		},
	}, {
		"tree and map",
		func(t *timer.Timer) { stage.Must(tree.Add(t)) },
		func(t *timer.Timer) { tree.Cancel(timerset.IDOf(t)) },
		tree.Len,
		nil,
	}}
}

// race times each contender at each size.
func race(sizes ...int) demo.Part {
	return func(p *demo.Printer) error {
		p.Title("List, heap and tree")
		p.Linef("%-14s %8s %10s %10s", "container", "timers", "add", "cancel")
		for i := range contenders() {
			for _, n := range sizes {
				c := contenders()[i]
				add, cancel := measure(c, n)
				if c.size() != n {
					return fmt.Errorf("the %s ended with %d timers, not %d", c.name, c.size(), n)
				}
				p.Linef("%-14s %8d %10s %10s", c.name, n, demo.About(add), demo.About(cancel))
			}
		}
		return nil
	}
}

// measure fills c with n timers. It returns the mean time to add one more at a
// random deadline, and to cancel a random one of the first n.
func measure(c contender, n int) (add, cancel time.Duration) {
	const calls = 200
	rng := rand.New(rand.NewPCG(1, 2))
	at := func(i int) *timer.Timer { return timer.New(func() {}, clock.Start.Add(time.Duration(i)*ms), 0) }
	waiting := make([]*timer.Timer, n)
	for i := range waiting {
		waiting[i] = at(i) // ascending, or filling the list would take seconds
		c.add(waiting[i])
	}
	// Each round picks other timers, and is undone before the next.
	var round []*timer.Timer
	each := func(call func(*timer.Timer)) func() {
		return func() {
			for _, t := range round {
				call(t)
			}
		}
	}
	mean := func(call func(*timer.Timer), undo func(), pick func(i int) *timer.Timer) time.Duration {
		defer func() {
			undo()
			round = nil
		}()
		return demo.Mean(calls, func() {
			undo()
			round = round[:0]
			for i := range calls {
				round = append(round, pick(i))
			}
		}, each(call))
	}
	undoAdds := each(c.cancel)
	if c.save != nil {
		undoAdds = c.save()
	}
	add = mean(c.add, undoAdds, func(int) *timer.Timer { return at(rng.IntN(n)) })
	cancel = mean(c.cancel, each(c.add), func(i int) *timer.Timer {
		j := i + rng.IntN(n-i) // a shuffle, so that none is picked twice
		waiting[i], waiting[j] = waiting[j], waiting[i]
		return waiting[i]
	})
	return add, cancel
}

// timerHeap is a binary heap by deadline, for container/heap.
type timerHeap []*timer.Timer

func (h *timerHeap) Len() int           { return len(*h) }
func (h *timerHeap) Less(i, j int) bool { return (*h)[i].Expiration() < (*h)[j].Expiration() }
func (h *timerHeap) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *timerHeap) Push(t any)         { *h = append(*h, t.(*timer.Timer)) }

func (h *timerHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
