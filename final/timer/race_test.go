package timer_test

import (
	"context"
	"errors"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/internal/usage"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

type call struct {
	name string
	do   func()
}

// contest is a running Scheduler, and every call that can be made on it.
type contest struct {
	timer.Runner
	calls  []call
	owed   atomic.Int32 // one-shots and tasks that were accepted, less those that ran
	closed atomic.Bool
}

func (c *contest) settle() { c.owed.Add(-1) }

func (c *contest) owe(accepted bool) {
	if accepted {
		c.owed.Add(1)
	}
}

func newContest(t *testing.T, s timer.Runner) *contest {
	c := &contest{Runner: s}
	shared, obj := s.RunAfter(day, nothing), new(payload)
	reusable := timer.NewTimer(s, nothing)
	added := func(id timer.ID) { c.owe(id != timer.ID{}) }
	c.calls = []call{
		{"RunAt", func() { added(s.RunAt(s.Now(), c.settle)) }},
		{"RunAfter", func() { added(s.RunAfter(0, c.settle)) }},
		{"RunEvery", func() { s.Cancel(s.RunEvery(1, nothing)) }},
		{"RunTicks", func() { s.RunTicks(1, func(int) bool { return false }) }},
		{"RunEveryWeak", func() { s.Cancel(timer.RunEveryWeak(s, 1, obj, func(*payload) {})) }},
		{"RunAfterContext", func() { added(timer.RunAfterContext(t.Context(), s, 0, c.settle)) }},
		{"Cancel", func() { s.Cancel(shared) }},
		{"Refresh", func() { s.Refresh(shared) }},
		{"Reset", func() { s.Reset(shared, 0) }},
		{"ResetFromStart", func() { s.ResetFromStart(shared, day) }},
		{"ResetAt", func() { s.ResetAt(shared, s.Now()) }},
		{"Len", func() { s.Len() }},
		{"Cancel of a context's timer", func() { s.Cancel(timer.RunEveryContext(t.Context(), s, 1, nothing)) }},
		{"Stats, Deadline", func() {
			s.Stats()
			s.Deadline(shared)
		}},
		{"Timer.Reset", func() { reusable.Reset(0) }},
		{"Timer.Stop", func() { reusable.Stop() }},
		{"Close", func() {
			c.closed.Store(true)
			if err := s.Close(); err != nil {
				t.Error("Close:", err)
			}
		}},
	}
	return c
}

// race makes two calls against each other and the driver, and then checks that
// all that was accepted ran once.
func (c *contest) race(t *testing.T, a, b call) {
	ctx, stop := context.WithTimeout(t.Context(), patience)
	defer stop()
	go func() {
		var callers sync.WaitGroup
		for _, call := range []call{a, b} {
			callers.Go(func() {
				for range 8 {
					call.do()
				}
			})
		}
		callers.Wait()
		c.RunAfter(0, stop)
		if c.closed.Load() {
			stop()
		}
	}()
	var err error
	for err == nil { // Run returns nil after each Quit.
		err = c.Run(ctx)
	}
	<-ctx.Done()
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		t.Fatalf("%s against %s: hung, and Run returned %v", a.name, b.name, err)
	}
	if c.closed.Load() {
		is(t, timer.ErrClosed, c.Run(ctx))
	} else {
		is(t, context.Canceled, err)
		check.Equal(t, a.name+" against "+b.name+": callbacks owed", 0, c.owed.Load())
	}
}

// everyPair gives each pair of calls a contest of its own. The race detector is
// the main judge.
func everyPair(t *testing.T, with func(use func(*contest))) {
	for i, calls := 0, 1; i < calls; i++ {
		for j := i; j < calls; j++ {
			with(func(c *contest) {
				calls = len(c.calls)
				c.race(t, c.calls[i], c.calls[j])
			})
		}
	}
}

// Guarantee 14.
func TestEveryManagerCallIsSafeAgainstEveryOther(t *testing.T) {
	everyPair(t, func(use func(*contest)) {
		m := timer.NewManager(timer.WithWakeup(runtime.Gosched))
		c := newContest(t, m)
		c.calls = append(c.calls, call{"Next", func() { m.Next() }})
		use(c)
	})
}

// Guarantee 14.
func TestEveryLoopCallIsSafeAgainstEveryOther(t *testing.T) {
	check.OK(t, newLoop(t).Close()) // This skips the test off Linux.
	r, w, err := os.Pipe()
	check.OK(t, err)
	check.Close(t, r)
	check.Close(t, w)
	readEnd, writeEnd := int(r.Fd()), int(w.Fd())
	before, err := usage.Descriptors()
	check.OK(t, err)

	everyPair(t, func(use func(*contest)) {
		loop := newLoop(t)
		shared, err := loop.Watch(writeEnd, 0, func(eventloop.Events) {})
		check.OK(t, err)
		allow := func(err error, expected ...error) {
			for _, e := range append(expected, nil) {
				if errors.Is(err, e) {
					return
				}
			}
			t.Errorf("unexpected error: %v", err)
		}
		c := newContest(t, loop)
		c.calls = append(c.calls, []call{
			{"RunInLoop", func() { c.owe(loop.RunInLoop(c.settle)) }},
			{"QueueInLoop", func() { c.owe(loop.QueueInLoop(c.settle)) }},
			{"InLoop and PollTime", func() { loop.InLoop(); loop.PollTime() }},
			{"Watch", func() {
				channel, err := loop.Watch(readEnd, eventloop.Readable, func(eventloop.Events) {})
				allow(err, eventloop.ErrClosed, os.ErrExist)
				if err == nil {
					allow(channel.Remove())
				}
			}},
			{"SetEvents", func() { allow(shared.SetEvents(eventloop.Writable), eventloop.ErrClosed, eventloop.ErrRemoved) }},
			{"Remove", func() { allow(shared.Remove()) }},
			{"Quit", loop.Quit},
		}...)
		use(c)
		check.OK(t, loop.Close())
	})
	after, err := usage.Descriptors()
	check.OK(t, err)
	check.Equal(t, "open descriptors", before, after)
}
