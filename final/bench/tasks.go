//go:build linux

package main

import (
	"os"
	"sync"

	"golang.org/x/sys/unix"

	"example.com/timerlab/final/eventloop"
)

// worker returns a way to run a task on another goroutine: a Loop's Post, or a
// send to a goroutine that reads a channel.
func worker(name string) (post func(func())) {
	if name == nameLoop {
		loop := runningLoop()
		return func(fn func()) { must(loop.Post(fn)) }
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
func postStream(post func(func())) []float64 {
	n := scaled(operations)
	done := make(chan struct{})
	return perOperation(n, func() {
		for range n {
			post(nothing)
		}
		post(func() { close(done) })
		<-done
	})
}

// postAndWait hands over one task at a time.
func postAndWait(post func(func())) []float64 {
	done := make(chan struct{}, 1)
	reply := func() { done <- struct{}{} }
	return repeat(scaled(50_000), func(int) {
		post(reply)
		<-done
	})
}

// postToWatcher is postAndWait on a loop that has to poll in each turn.
func postToWatcher() []float64 {
	loop := runningLoop()
	get(loop.Watch(get(unix.Eventfd(0, unix.EFD_CLOEXEC)), eventloop.Readable, func(eventloop.Events) {}))
	return postAndWait(func(fn func()) { must(loop.Post(fn)) })
}

func runInline() []float64 {
	loop := runningLoop()
	result := make(chan []float64)
	loop.QueueInLoop(func() { result <- repeat(scaled(operations/50), func(int) { loop.RunInLoop(nothing) }) })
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
			rounds--
			if rounds == 0 {
				done()
			}
		}))
	}
}

func relayInGoroutine(in, out, rounds int, done func()) {
	from := os.NewFile(uintptr(in), "in")
	to := os.NewFile(uintptr(out), "out")
	token := []byte{0}
	go func() {
		for {
			get(from.Read(token))
			get(to.Write(token))
			rounds--
			if rounds == 0 {
				done()
			}
		}
	}()
}
