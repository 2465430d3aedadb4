package main

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/.kit/stage"
	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/final/lessons/10-slab-and-heap/queue"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step05-set-and-active/timerset"
	"example.com/timerlab/step06-cancel-during-callback/cancelqueue"
	"example.com/timerlab/step09-sylar-manager/manager"
)

// A subject is a queue that has a place for each of n timers, and a clock that stands still.
type subject struct {
	replace func(i int, delay time.Duration, fn func()) // cancels timer i, if any, and adds another
	runDue  func()
}

var designs = []struct {
	name string
	make func(n int) subject
}{{"step 06", step06}, {"step 09", step09}, {"slab and heap", slabAndHeap}}

func step06(n int) subject {
	s := stage.New()
	ids := make([]timerset.ID, n)
	q := cancelqueue.New(s.Clock, s.Alarm)
	return subject{func(i int, delay time.Duration, fn func()) {
		q.Cancel(ids[i])
		t := timer.New(fn, clock.Start.Add(delay), 0)
		ids[i] = timerset.IDOf(t)
		stage.Must(q.Add(t))
	}, func() { stage.Must(q.HandleRead()) }}
}

func step09(n int) subject {
	m := manager.New(clock.NewManual(), func() {})
	timers := make([]*manager.Timer, n)
	return subject{func(i int, delay time.Duration, fn func()) {
		if timers[i] != nil {
			timers[i].Cancel()
		}
		timers[i] = m.AddTimer(delay, fn, false)
	}, func() {
		for _, callback := range m.ListExpiredCallbacks() {
			callback()
		}
	}}
}

func slabAndHeap(n int) subject {
	q := queue.New(clock.NewManual(), heap.New())
	ids := make([]queue.ID, n)
	return subject{func(i int, delay time.Duration, fn func()) {
		q.Cancel(ids[i])
		ids[i] = q.RunAfter(delay, fn)
	}, func() { q.RunExpired() }}
}

// churn times a cancel and an add, among few timers and among many.
func churn(few, many int) demo.Part {
	return func(p *demo.Printer) error {
		const row = "%-15s %10v %10v %13v"
		p.Title("Cancel a random timer, and add one")
		p.Linef(row, "timers waiting", few, many, "allocations")
		for _, d := range designs {
			small, allocations := timeChurn(d.make(few), few)
			large, _ := timeChurn(d.make(many), many)
			p.Linef(row, d.name, demo.About(small), demo.About(large), allocations)
		}
		return nil
	}
}

func timeChurn(q subject, n int) (each time.Duration, allocations float64) {
	const calls = 100_000
	rng := rand.New(rand.NewPCG(10, 0))
	replace := func(i int) { q.replace(i, time.Duration(rng.Int64N(int64(time.Minute))), func() {}) }
	for i := range n {
		replace(i)
	}
	each = demo.Mean(calls, func() {}, func() {
		for range calls {
			replace(rng.IntN(n))
		}
	})
	return each, testing.AllocsPerRun(1000, func() { replace(rng.IntN(n)) })
}

func panics(p *demo.Printer) error {
	p.Title("A callback panics")
	p.Linef("A, B and C are due, and B panics. The program recovers, and drives the queue again.")
	for _, d := range designs {
		q := d.make(3)
		ran := []string{}
		for i, name := range []string{"A", "B", "C"} {
			q.replace(i, 0, func() {
				ran = append(ran, name)
				if name == "B" {
					panic("a bug in B")
				}
			})
		}
		func() {
			defer func() { _ = recover() }()
			q.runDue()
		}()
		q.runDue()
		p.Linef("%-15s starts %s", d.name, strings.Join(ran, " "))
	}
	return nil
}
