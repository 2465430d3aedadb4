//go:build linux

package main

import (
	"context"
	"sync"
	"time"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/timer"
)

// call is one public call, beside the nearest thing in the standard library.
// Each function returns operation i, given a script and the timers it filled.
type call struct {
	name      string
	scheduler func(s *scheduled, in script) func(i int)
	standard  func(r runtimeTimers, in script) func(i int) // nil if there is none
}

var calls = []call{
	{"Refresh",
		func(s *scheduled, in script) func(int) { return func(i int) { s.Refresh(s.ids[in.picks[i]]) } },
		func(r runtimeTimers, in script) func(int) { return func(i int) { r[in.picks[i]].Reset(time.Minute) } }},
	{"ResetAt",
		func(s *scheduled, in script) func(int) {
			now := s.Now()
			return func(i int) { s.ResetAt(s.ids[in.picks[i]], now.Add(in.delays[i])) }
		},
		func(r runtimeTimers, in script) func(int) { return func(i int) { r[in.picks[i]].Reset(in.delays[i]) } }},
	{"ResetFromStart",
		func(s *scheduled, in script) func(int) {
			return func(i int) { s.ResetFromStart(s.ids[in.picks[i]], in.delays[i]) }
		}, nil},
	{"RunAt, Cancel",
		func(s *scheduled, in script) func(int) {
			now := s.Now()
			return func(i int) { s.Cancel(s.RunAt(now.Add(in.delays[i]), nothing)) }
		}, afterFuncAndStop},
	{"RunEvery, Cancel",
		func(s *scheduled, in script) func(int) {
			return func(i int) { s.Cancel(s.RunEvery(in.delays[i], nothing)) }
		}, newTicker},
	{"RunTicks, Cancel",
		func(s *scheduled, in script) func(int) {
			return func(i int) { s.Cancel(s.RunTicks(in.delays[i], func(int) bool { return true })) }
		}, newTicker},
	{"RunAfterWeak, Cancel",
		func(s *scheduled, in script) func(int) {
			return func(i int) { s.Cancel(timer.RunAfterWeak(s, in.delays[i], s, func(*scheduled) {})) }
		}, nil},
	{"RunAfterContext, Cancel",
		func(s *scheduled, in script) func(int) {
			return func(i int) { s.Cancel(timer.RunAfterContext(longLived(), s, in.delays[i], nothing)) }
		},
		func(_ runtimeTimers, in script) func(int) {
			return func(i int) {
				t := time.AfterFunc(in.delays[i], nothing)
				untie := context.AfterFunc(longLived(), func() { t.Stop() })
				t.Stop()
				untie()
			}
		}},
	{"IdleSet.Add, Stop",
		func(s *scheduled, _ script) func(int) {
			set := timer.NewIdleSet(s.Scheduler, time.Minute, drop)
			set.Add(0) // The first member starts the set's timer.
			return func(i int) { set.Add(uint32(i)).Stop() }
		},
		func(runtimeTimers, script) func(int) {
			return func(i int) { time.AfterFunc(time.Minute, func() { drop(uint32(i)) }).Stop() }
		}},
	{"Now",
		func(s *scheduled, _ script) func(int) { return func(int) { s.Now() } },
		func(runtimeTimers, script) func(int) { return func(int) { _ = time.Now() } }},
	{"Deadline", func(s *scheduled, in script) func(int) {
		loop := s.Scheduler.(*eventloop.Loop)
		return func(i int) { loop.Deadline(s.ids[in.picks[i]]) }
	}, nil},
	{"Stats", func(s *scheduled, _ script) func(int) {
		loop := s.Scheduler.(*eventloop.Loop)
		return func(int) { loop.Stats() }
	}, nil},
	{"Len", func(s *scheduled, _ script) func(int) { return func(int) { s.Len() } }, nil},
}

func afterFuncAndStop(_ runtimeTimers, in script) func(int) {
	return func(i int) { time.AfterFunc(in.delays[i], nothing).Stop() }
}

func newTicker(_ runtimeTimers, in script) func(int) {
	return func(i int) { time.NewTicker(in.delays[i]).Stop() }
}

// longLived is a context that could be cancelled, as a server's can, but is not.
var longLived = sync.OnceValue(func() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	time.AfterFunc(time.Hour, cancel)
	return ctx
})

func (c call) measure(name string, n int) []float64 {
	in := newScript(random, n, scaled(operations/4))
	var operation func(int)
	switch t := filled(name, in).(type) {
	case *scheduled:
		operation = c.scheduler(t, in)
	case runtimeTimers:
		operation = c.standard(t, in)
	}
	return repeat(len(in.picks), operation)
}

func repeat(n int, operation func(i int)) []float64 {
	return perOperation(n, func() {
		for i := range n {
			operation(i)
		}
	})
}

// tick returns the cost of a repeater's run and re-arming, among n repeaters,
// in passes a millisecond apart. pass makes one, and returns how many ran.
func tick(n int, every func(time.Duration), pass func() int) []float64 {
	for _, d := range newScript(pattern{delay: between(10*time.Millisecond, time.Second)}, n, 0).delays {
		every(d)
	}
	ran := 0
	cost := perOperation(1, func() {
		for ran < scaled(operations) {
			ran += pass()
		}
	})
	return []float64{cost[0] / float64(ran)}
}

func tickQueue(n int) []float64 {
	q := newQueued(0)
	return tick(n, func(d time.Duration) { q.Add(q.now.Add(d), d, nothing) }, func() int {
		q.Next()
		q.now = q.now.Add(time.Millisecond)
		return q.RunExpired(q.now)
	})
}

func tickManager(n int, pass func(*timer.Manager) int) []float64 {
	clock := timer.NewManualClock()
	m := timer.NewManager(timer.WithClock(clock))
	return tick(n, func(d time.Duration) { m.RunEvery(d, nothing) }, func() int {
		m.Next()
		clock.Advance(time.Millisecond)
		return pass(m)
	})
}

func handOff() func(*timer.Manager) int {
	var due []func()
	return func(m *timer.Manager) int {
		due = m.AppendExpired(due[:0])
		for _, fn := range due {
			fn()
		}
		return len(due)
	}
}
