package main

import (
	"runtime"
	"time"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/final/lessons/10-slab-and-heap/queue"
	"example.com/timerlab/final/lessons/11-wheel/wheel"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/clock"
)

// A manualQueue is a queue on a clock that the demo moves.
type manualQueue struct {
	name       string
	advance    func(time.Duration)
	after      func(time.Duration, func())
	runExpired func() int
}

func lessonQueue() manualQueue {
	c := clock.NewManual()
	q := queue.New(c, wheel.New(c.Now()))
	return manualQueue{"lesson 11", c.Advance, func(d time.Duration, fn func()) { q.RunAfter(d, fn) }, q.RunExpired}
}

func finalQueue() manualQueue {
	c := timer.NewManualClock()
	m := timer.NewManager(timer.WithClock(c))
	return manualQueue{"final/", c.Advance, func(d time.Duration, fn func()) { m.RunAfter(d, fn) }, m.RunExpired}
}

// crowdedBucket lets the timeouts of many clients, who came within one second, expire.
func crowdedBucket(clients int) demo.Part {
	return func(p *demo.Printer) error {
		p.Title("A crowded bucket")
		p.Linef("%d clients connect within 1s, and each gets a 30s timeout.", clients)
		p.Linef("Then there is a pass every 1ms, until all have expired.")
		p.Linef("%-10s %14s %14s", "", "timers run", "longest pass")
		for _, q := range []manualQueue{lessonQueue(), finalQueue()} {
			for range clients {
				q.after(30*time.Second, func() {})
				q.advance(time.Second / time.Duration(clients))
			}
			runtime.GC() // now, and not during a pass
			ran, longest := q.drive(30 * time.Second)
			p.Linef("%-10s %14d %14s", q.name, ran, demo.About(longest))
		}
		return nil
	}
}

// drive moves the clock on by d, with a pass after each millisecond. It returns how
// many timers ran, and the most real time that one pass took.
func (q manualQueue) drive(d time.Duration) (ran int, longest time.Duration) {
	for range d / time.Millisecond {
		q.advance(time.Millisecond)
		begin := time.Now()
		ran += q.runExpired()
		longest = max(longest, time.Since(begin))
	}
	return ran, longest
}
