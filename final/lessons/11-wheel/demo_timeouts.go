package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/final/lessons/10-slab-and-heap/queue"
	"example.com/timerlab/final/lessons/11-wheel/ring"
	"example.com/timerlab/final/lessons/11-wheel/wheel"
	"example.com/timerlab/step01-timestamp/clock"
)

// Each client speaks once in each round. The rounds outlast the timeout, so work
// that a design only puts off is counted too.
const (
	timeout = 30 * time.Second
	round   = 10 * time.Second
	rounds  = 4
	steps   = 1000 // of the clock, in a round; the number of clients is a multiple of it
)

var designs = []struct {
	name     string
	newOrder func() queue.Order
}{
	{"heap", func() queue.Order { return heap.New() }},
	{"one ring", func() queue.Order { return ring.New(clock.Start) }},
	{"wheel", func() queue.Order { return wheel.New(clock.Start) }},
}

// keepAlives times a message, among few clients and among many.
func keepAlives(few, many int) demo.Part {
	return func(p *demo.Printer) error {
		const row = "%-12s %10v %10v"
		p.Title("What a message costs")
		p.Linef("Each client speaks every %v, which puts off its %v timeout. None expires.", round, timeout)
		p.Linef("This is all the queue's work in %v, divided by the number of messages.", rounds*round)
		p.Linef(row, "clients", few, many)
		for _, d := range designs {
			dropped := 0
			drop := func() { dropped++ }
			small, large := timeMessages(d.newOrder, few, drop), timeMessages(d.newOrder, many, drop)
			if dropped > 0 {
				return fmt.Errorf("%s: %d clients were dropped that were not idle", d.name, dropped)
			}
			p.Linef(row, d.name, demo.About(small), demo.About(large))
		}
		return nil
	}
}

func timeMessages(newOrder func() queue.Order, clients int, drop func()) time.Duration {
	var (
		c *clock.Manual
		q *queue.Queue
	)
	ids := make([]queue.ID, clients)
	speakers := rand.New(rand.NewPCG(11, 0)).Perm(clients) // in the order in which they speak
	connect := func() {
		c = clock.NewManual()
		q = queue.New(c, newOrder())
		for i := range ids {
			ids[i] = q.RunAfter(timeout, drop)
		}
	}
	return demo.Mean(rounds*clients, connect, func() {
		for range rounds {
			for some := range slices.Chunk(speakers, clients/steps) {
				c.Advance(round / steps)
				q.RunExpired()
				for _, client := range some {
					q.Refresh(ids[client])
				}
			}
		}
	})
}

// oneTimeout counts the wake-ups of a driver that sleeps until Next, as lesson 12's will.
func oneTimeout(p *demo.Printer) error {
	const row = "%-12s %10v"
	p.Title("One timeout, and nothing else to do")
	p.Linef(row, "", "wake-ups")
	for _, d := range designs {
		c := clock.NewManual()
		q := queue.New(c, d.newOrder())
		q.RunAfter(timeout, func() {})
		wakeUps := 0
		for q.Len() > 0 {
			c.Advance(q.Next().Sub(c.Now()))
			q.RunExpired()
			wakeUps++
		}
		p.Linef(row, d.name, wakeUps)
	}
	return nil
}
