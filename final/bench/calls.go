//go:build linux

package main

import (
	"context"
	"log"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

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
		},
		func(_ runtimeTimers, in script) func(int) {
			return func(i int) { time.AfterFunc(in.delays[i], nothing).Stop() }
		}},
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
	{"Now",
		func(s *scheduled, _ script) func(int) { return func(int) { s.Now() } },
		func(runtimeTimers, script) func(int) { return func(int) { _ = time.Now() } }},
	{"Len", func(s *scheduled, _ script) func(int) { return func(int) { s.Len() } }, nil},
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

// worker returns a way to run a task on another goroutine: a Loop's, or one that
// reads a channel.
func worker(name string) (post func(func())) {
	if name == nameLoop {
		loop := runningLoop()
		return func(fn func()) {
			if !loop.RunInLoop(fn) {
				log.Fatal("the loop refused a task")
			}
		}
	}
	tasks := make(chan func(), 1024)
	go func() {
		for fn := range tasks {
			fn()
		}
	}()
	return func(fn func()) { tasks <- fn }
}

// postStream hands over tasks as fast as it can, and waits for the last.
func postStream(name string) []float64 {
	post, n, done := worker(name), scaled(operations), make(chan struct{})
	return perOperation(n, func() {
		for range n {
			post(nothing)
		}
		post(func() { close(done) })
		<-done
	})
}

// postAndWait hands over one task at a time.
func postAndWait(name string) []float64 {
	post, done := worker(name), make(chan struct{}, 1)
	reply := func() { done <- struct{}{} }
	return repeat(scaled(10_000), func(int) {
		post(reply)
		<-done
	})
}

func postInline() []float64 {
	loop, result := runningLoop(), make(chan []float64)
	loop.QueueInLoop(func() { result <- repeat(scaled(operations), func(int) { loop.RunInLoop(nothing) }) })
	return <-result
}

// relay returns the cost of an event, when each of n pipes is read and written
// again whenever it is readable: through Watch, or by a goroutine each.
func relay(name string, n int) []float64 {
	rounds := scaled(200_000)/n + 1
	var left sync.WaitGroup
	left.Add(n)
	start := relayInGoroutine
	if name == nameLoop {
		start = relayOn(runningLoop())
	}
	// Each pipe feeds the next, so that a reader does have to wait.
	pipes := make([][2]int, n)
	for i := range pipes {
		must(unix.Pipe2(pipes[i][:], unix.O_NONBLOCK|unix.O_CLOEXEC))
	}
	for i := range pipes {
		start(pipes[i][0], pipes[(i+1)%n][1], rounds, left.Done)
	}
	return perOperation(rounds*n, func() {
		for i := 0; i < n; i += 2 {
			get(unix.Write(pipes[i][1], []byte{0}))
		}
		left.Wait()
	})
}

func relayOn(loop *eventloop.Loop) func(in, out, rounds int, done func()) {
	return func(in, out, rounds int, done func()) {
		token := []byte{0}
		get(loop.Watch(in, eventloop.Readable, func(eventloop.Events) {
			get(unix.Read(in, token))
			get(unix.Write(out, token))
			if rounds--; rounds == 0 {
				done()
			}
		}))
	}
}

func relayInGoroutine(in, out, rounds int, done func()) {
	from, to, token := os.NewFile(uintptr(in), "in"), os.NewFile(uintptr(out), "out"), []byte{0}
	go func() {
		for {
			get(from.Read(token))
			get(to.Write(token))
			if rounds--; rounds == 0 {
				done()
			}
		}
	}()
}
