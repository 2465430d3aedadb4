package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/lessons/12-loop/loop"
	"example.com/timerlab/step01-timestamp/clock"
)

// A way is one way to have a function run after a delay.
type way struct {
	name  string
	after func(time.Duration, func())
}

// sparseTimers gives n timers, which fall due 10,000 to the second, to each way in turn.
func sparseTimers(n int) demo.Part {
	return func(p *demo.Printer) error {
		p.Title("Ten thousand timers a second")
		span := time.Duration(n) * time.Second / 10_000
		p.Linef("%d timers, with random delays from %v to %v.", n, span, 2*span)
		p.Linef("%-18s %16s %16s %16s", "", "CPU for a timer", "thread wake-ups", "median lateness")
		return withWays(func(w way) error {
			c, err := w.measure(n, span)
			if err != nil {
				return err
			}
			p.Linef("%-18s %16s %16s %16s", w.name, demo.About(c.cpu/time.Duration(n)), fmt.Sprint("~", c.wakeUps), demo.About(c.lateness))
			return nil
		})
	}
}

// withWays starts both loops, calls use with each way, and stops them.
func withWays(use func(way) error) error {
	yours, err := loop.New(clock.System{})
	if err != nil {
		return err
	}
	final, err := eventloop.New()
	if err != nil {
		return errors.Join(err, yours.Close())
	}
	stopped := make(chan error)
	go func() { stopped <- errors.Join(yours.Run(), yours.Close()) }()
	go func() { stopped <- errors.Join(final.Run(context.Background()), final.Close()) }()

	for _, w := range []way{
		{"time.AfterFunc", func(d time.Duration, fn func()) { time.AfterFunc(d, fn) }},
		{"lesson 12", func(d time.Duration, fn func()) { yours.RunAfter(d, fn) }},
		{"final/ RunAt", func(d time.Duration, fn func()) { final.RunAt(final.Now().Add(d), fn) }},
		{"final/ RunAfter", func(d time.Duration, fn func()) { final.RunAfter(d, fn) }},
	} {
		err = errors.Join(err, use(w))
	}
	yours.Quit()
	final.Quit()
	return errors.Join(err, <-stopped, <-stopped)
}

// A cost is what the whole process spent on some timers, and how late they ran.
type cost struct {
	cpu      time.Duration
	wakeUps  int           // how often one of its threads slept, and so had to be woken
	lateness time.Duration // the median
}

// measure sets n timers with delays from span to twice that, and waits for them.
func (w way) measure(n int, span time.Duration) (cost, error) {
	var before, after unix.Rusage
	if err := unix.Getrusage(unix.RUSAGE_SELF, &before); err != nil {
		return cost{}, err
	}
	rng := rand.New(rand.NewPCG(12, 0)) // Lesson 12's seed gives lesson 12's delays.
	late := make([]time.Duration, n)
	var ran atomic.Int64
	allRan := make(chan struct{})
	for i := range late {
		delay := span + time.Duration(rng.Int64N(int64(span)))
		deadline := time.Now().Add(delay)
		w.after(delay, func() {
			late[i] = time.Since(deadline)
			if ran.Add(1) == int64(n) {
				close(allRan)
			}
		})
	}
	select {
	case <-allRan:
	case <-time.After(10 * time.Second):
		return cost{}, fmt.Errorf("%s: only %d of %d timers ran", w.name, ran.Load(), n)
	}
	if err := unix.Getrusage(unix.RUSAGE_SELF, &after); err != nil {
		return cost{}, err
	}
	slices.Sort(late)
	return cost{cpu: cpuTime(&after) - cpuTime(&before), wakeUps: int(after.Nvcsw - before.Nvcsw), lateness: late[n/2]}, nil
}

func cpuTime(r *unix.Rusage) time.Duration { return time.Duration(r.Utime.Nano() + r.Stime.Nano()) }
