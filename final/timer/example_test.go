package timer_test

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"example.com/timerlab/final/timer"
)

// A Manager runs timers on the goroutine that calls Run, in deadline order.
func Example() {
	ctx, stop := context.WithCancel(context.Background())
	m := timer.NewManager()

	start := m.Now()
	m.RunAt(start.Add(2*time.Millisecond), func() { fmt.Println("second") })
	m.RunAt(start.Add(time.Millisecond), func() { fmt.Println("first") })
	timeout := m.RunAfter(time.Millisecond, func() { fmt.Println("timed out") })
	m.RunAfter(3*time.Millisecond, stop)

	fmt.Println("cancelled:", m.Cancel(timeout))
	fmt.Println(m.Run(ctx))
	// Output:
	// cancelled: true
	// first
	// second
	// context canceled
}

// A Queue reads no clock, so a simulation can jump from deadline to deadline.
func ExampleQueue() {
	q := timer.NewQueue()
	start := timer.Now()
	now := start

	chime := q.Add(start.Add(time.Hour), time.Hour, func() { fmt.Println("chime at", now.Sub(start)) })
	q.Add(start.Add(150*time.Minute), 0, func() { q.Cancel(chime) })

	for next, ok := q.Next(); ok; next, ok = q.Next() {
		now = next
		q.RunExpired(now)
	}
	// Output:
	// chime at 1h0m0s
	// chime at 2h0m0s
}

// An idle timeout is one timer for each connection, refreshed by each message.
func ExampleManager_Refresh() {
	clock := timer.NewManualClock()
	m := timer.NewManager(timer.WithClock(clock))
	idle := m.RunAfter(30*time.Second, func() { fmt.Println("idle at", m.Now()) })

	clock.AdvanceAndRun(20*time.Second, m)
	fmt.Println("in time:", m.Refresh(idle))
	clock.AdvanceAndRun(time.Minute, m)
	fmt.Println("in time:", m.Refresh(idle))
	// Output:
	// in time: true
	// idle at T+50s
	// in time: false
}

func ExampleManager_RunTicks() {
	clock := timer.NewManualClock()
	m := timer.NewManager(timer.WithClock(clock))
	ticks := 0
	m.RunTicks(time.Second, func(missed int) (again bool) {
		ticks += 1 + missed
		fmt.Println(m.Now(), "tick", ticks, "missed", missed)
		return ticks < 5
	})

	clock.AdvanceAndRun(time.Second, m)
	clock.Advance(3500 * time.Millisecond) // The program stalls.
	clock.AdvanceAndRun(time.Minute, m)
	// Output:
	// T+1s tick 1 missed 0
	// T+4.5s tick 4 missed 2
	// T+5s tick 5 missed 0
}

// Callbacks that may block belong on goroutines of their own.
func ExampleManager_AppendExpired() {
	m := timer.NewManager()
	squares := make([]int, 4)
	for i := range squares {
		m.RunAfter(0, func() { squares[i] = i * i })
	}

	var workers sync.WaitGroup
	for _, job := range m.AppendExpired(nil) {
		workers.Go(job)
	}
	workers.Wait()
	fmt.Println(squares)
	// Output: [0 1 4 9]
}

// A loop of your own sleeps for as long as Next allows, or until it is woken.
func ExampleWithWakeup() {
	woken := make(chan struct{}, 1)
	m := timer.NewManager(timer.WithWakeup(func() {
		select {
		case woken <- struct{}{}:
		default:
		}
	}))
	done := false
	go m.RunAfter(time.Millisecond, func() { done = true })

	for !done {
		var alarm <-chan time.Time // With no timer, it stays nil and never fires.
		if wait, ok := m.Next(); ok {
			alarm = time.After(wait)
		}
		select {
		case <-alarm:
		case <-woken:
		}
		m.RunExpired()
	}
	fmt.Println("done")
	// Output: done
}

// A test of minutes of backoff takes no time, and is exact.
func ExampleManualClock_AdvanceAndRun() {
	clock := timer.NewManualClock()
	m := timer.NewManager(timer.WithClock(clock))
	var retry func(time.Duration)
	retry = func(backoff time.Duration) {
		m.RunAfter(backoff, func() {
			fmt.Println("attempt at", m.Now())
			retry(2 * backoff)
		})
	}
	retry(time.Minute)

	fmt.Println(clock.AdvanceAndRun(10*time.Minute, m), "attempts by", m.Now())
	// Output:
	// attempt at T+1m0s
	// attempt at T+3m0s
	// attempt at T+7m0s
	// 3 attempts by T+10m0s
}

func ExampleRunEveryContext() {
	clock := timer.NewManualClock()
	m := timer.NewManager(timer.WithClock(clock))
	ctx, hangUp := context.WithCancel(context.Background())
	timer.RunEveryContext(ctx, m, time.Second, func() { fmt.Println("heartbeat at", m.Now()) })

	clock.AdvanceAndRun(2*time.Second, m)
	hangUp()
	clock.AdvanceAndRun(time.Minute, m)
	// Output:
	// heartbeat at T+1s
	// heartbeat at T+2s
}

// The timer looks after a cache for as long as anything else uses that cache.
func ExampleRunEveryWeak() {
	type cache struct{ name string }
	clock := timer.NewManualClock()
	m := timer.NewManager(timer.WithClock(clock))
	users := &cache{"users"}
	timer.RunEveryWeak(m, time.Minute, users, func(c *cache) { fmt.Println("sweep", c.name) })

	clock.AdvanceAndRun(time.Minute, m)
	runtime.KeepAlive(users) // This is its last use.
	runtime.GC()
	clock.AdvanceAndRun(time.Hour, m)
	fmt.Println(m.Len(), "timers left")
	// Output:
	// sweep users
	// 0 timers left
}

// A lease must not be extended once it has expired. A Timer's Reset tells which came first.
func ExampleTimer() {
	clock := timer.NewManualClock()
	timers := timer.NewManager(timer.WithClock(clock))

	lease := timer.NewTimer(timers, func() { fmt.Println("expired at", clock.Now()) })
	lease.Reset(10 * time.Second)
	for _, silence := range []time.Duration{8 * time.Second, time.Minute} {
		clock.AdvanceAndRun(silence, timers)
		fmt.Println("extended in time:", lease.Reset(10*time.Second))
	}
	lease.Stop()
	// Output:
	// extended in time: true
	// expired at T+18s
	// extended in time: false
}

// A timeout to select on is a callback that closes a channel.
func ExampleWithAutoRun() {
	timers := timer.NewManager(timer.WithAutoRun())
	replies := make(chan string)

	timedOut := make(chan struct{})
	timeout := timers.RunAfter(time.Millisecond, func() { close(timedOut) })
	defer timers.Cancel(timeout)
	select {
	case reply := <-replies:
		fmt.Println(reply)
	case <-timedOut:
		fmt.Println("no reply")
	}
	// Output: no reply
}
