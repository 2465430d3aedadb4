package loop

import (
	"runtime"
	"sync"
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
)

// deep calls f with many frames on the stack. runtime.Stack, and so goroutineID,
// then takes so long that the goroutine is preempted as soon as that returns.
func deep(frames int, f func()) {
	if frames == 0 {
		f()
	} else {
		deep(frames-1, f)
	}
}

func TestOfTwoGoroutinesThatCallLoopAtOnceOneIsRefused(t *testing.T) {
	l, _ := watched(t)
	// Whoever gets in stays in one of these functors. The first queues the second.
	events, leave := make(chan string, 4), make(chan bool)
	l.QueueInLoop(func() {
		l.QueueInLoop(func() { events <- "is inside"; <-leave })
		events <- "is inside"
		<-leave
	})
	enter := func() {
		if l.Loop() != nil {
			events <- "is refused"
		}
	}
	// With one thread, the second call runs when the first is preempted.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var loops sync.WaitGroup
	loops.Go(func() {
		deep(500_000, func() {
			runtime.Gosched() // for a whole new time slice
			loops.Go(enter)
			enter()
		})
	})
	if check.Receive(t, "a Loop to start", events) == check.Receive(t, "the other Loop to be refused", events) {
		t.Fatal("Two goroutines are inside Loop.\nThe rule: owner is tested and set in one atomic step, by CompareAndSwap.")
	}
	close(leave)
	l.Quit()
	loops.Wait()
}
