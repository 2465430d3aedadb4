package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/lessons/12-loop/loop"
	"example.com/timerlab/step01-timestamp/clock"
)

// A library is one of those that the demo compares, with its driver running.
type library struct {
	after func(time.Duration, func())
	churn func(pending, calls int) time.Duration
}

// withLibraries calls use with package time, this lesson's loop and the finished
// library, in that order.
func withLibraries(use func([]library) error) error {
	yours, err := loop.New(clock.System{})
	if err != nil {
		return err
	}
	final, err := eventloop.NewPortable()
	if err != nil {
		return errors.Join(err, yours.Close())
	}
	ctx, stopFinal := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- errors.Join(yours.Run(), yours.Close()) }()
	go func() {
		err := final.Run(ctx)
		if errors.Is(err, context.Canceled) {
			err = nil
		}
		stopped <- errors.Join(err, final.Close())
	}()

	err = use([]library{
		newLibrary(time.AfterFunc, (*time.Timer).Stop),
		newLibrary(yours.RunAfter, yours.Cancel),
		newLibrary(final.RunAfter, final.Cancel),
	})
	yours.Quit()
	stopFinal()
	return errors.Join(err, <-stopped, <-stopped)
}

func newLibrary[ID any](after func(time.Duration, func()) ID, cancel func(ID) bool) library {
	return library{
		after: func(d time.Duration, fn func()) { after(d, fn) },
		churn: func(pending, calls int) time.Duration { return churn(after, cancel, pending, calls) },
	}
}

func nothing() {}

// churn returns the mean time to cancel a random one of the pending timers, and
// add another. They are a server's timeouts, 30 to 90 s away, and none fires.
func churn[ID any](after func(time.Duration, func()) ID, cancel func(ID) bool, pending, calls int) time.Duration {
	rng := rand.New(rand.NewPCG(12, 0))
	add := func() ID { return after(30*time.Second+time.Duration(rng.Int64N(int64(time.Minute))), nothing) }
	ids := make([]ID, pending)
	for i := range ids {
		ids[i] = add()
	}
	mean := demo.Mean(calls, runtime.GC, func() {
		for range calls {
			i := rng.IntN(pending)
			cancel(ids[i])
			ids[i] = add()
		}
	})
	for _, id := range ids {
		cancel(id)
	}
	debug.FreeOSMemory() // now, and not while the next library is timed
	return mean
}

// await waits for a callback to send on ran.
func await(ran <-chan bool, giveUp <-chan time.Time) error {
	select {
	case <-ran:
		return nil
	case <-giveUp:
		return errors.New("a timer has not run: was the loop woken for it, and its alarm set?")
	}
}

// patience is far longer than any one measurement takes.
const patience = 10 * time.Second

// lateness returns the median time from a deadline to the start of its callback. It
// sets one timer at a time, in a program that has nothing else to do.
func (l library) lateness(delay time.Duration, samples int) (time.Duration, error) {
	late := make([]time.Duration, samples)
	ran := make(chan bool, 1)
	giveUp := time.After(patience)
	for i := range late {
		deadline := time.Now().Add(delay)
		l.after(delay, func() {
			late[i] = time.Since(deadline)
			ran <- true
		})
		if err := await(ran, giveUp); err != nil {
			return 0, err
		}
	}
	slices.Sort(late)
	return late[samples/2], nil
}

// cpuPerTimer returns the CPU time that the process spends on each of n timers that
// fall due at random, 10,000 to the second. The first waits as long as all then take.
func (l library) cpuPerTimer(n int) (time.Duration, error) {
	span := time.Duration(n) * time.Second / 10_000
	rng := rand.New(rand.NewPCG(12, 0))
	var runs atomic.Int64
	ran := make(chan bool, 1)
	count := func() {
		if runs.Add(1) == int64(n) {
			ran <- true
		}
	}
	before, err := cpuTime()
	if err != nil {
		return 0, err
	}
	for range n {
		l.after(span+time.Duration(rng.Int64N(int64(span))), count)
	}
	if err := await(ran, time.After(patience)); err != nil {
		return 0, err
	}
	after, err := cpuTime()
	return (after - before) / time.Duration(n), err
}
