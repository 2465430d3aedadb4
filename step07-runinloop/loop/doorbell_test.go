package loop

import (
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step03-timerfd/poller"
	"example.com/timerlab/step07-runinloop/eventfd"
)

// watched returns a loop, and a function that reports whether its doorbell is ringing.
func watched(t *testing.T) (l *EventLoop, ringing func() bool) {
	l, err := New()
	check.OK(t, err)
	check.Close(t, l)
	p, err := poller.New()
	check.OK(t, err)
	check.Close(t, p)
	var heard bool
	check.OK(t, p.Add(&poller.Channel{FD: l.wakeup.FD(), Events: poller.Readable, OnRead: func() error { heard = true; return nil }}))
	return l, func() bool {
		heard = false
		return p.Poll(0) == nil && heard
	}
}

// spin runs the loop, and returns a function that waits for it to stop.
func spin(t *testing.T, l *EventLoop) (wait func()) {
	result := make(chan error, 1)
	go func() { result <- l.Loop() }()
	return func() { check.OK(t, check.Receive(t, "Loop to return (is it asleep with functors pending?)", result)) }
}

func TestQueueInLoopAppendsBeforeItWakes(t *testing.T) {
	l, ringing := watched(t)
	l.mu.Lock()
	done := check.WaitsForLock(t, "QueueInLoop", func() { l.QueueInLoop(func() {}) })
	early := ringing()
	l.mu.Unlock()
	check.Receive(t, "QueueInLoop to return", done)
	check.Equal(t, "the doorbell rang before the append", false, early)
	check.Equal(t, "the doorbell rang after it", true, ringing())
}

func TestAFunctorWakesTheLoopAndAHandlerDoesNot(t *testing.T) {
	l, ringing := watched(t)
	e, err := eventfd.New()
	check.OK(t, err)
	check.Close(t, e)
	rang := map[string]bool{}
	queue := func(caller string, f func()) {
		if err := l.wakeup.Drain(); err != nil {
			t.Error(err)
		}
		l.QueueInLoop(f)
		rang[caller] = ringing()
	}
	l.Watch(&poller.Channel{FD: e.FD(), Events: poller.Readable, OnRead: func() error {
		queue("a handler", l.Quit)
		return nil
	}})
	l.QueueInLoop(func() { queue("a functor", func() {}); e.Wake() })
	spin(t, l)()
	check.Equal(t, "who rang the doorbell", map[string]bool{"a functor": true, "a handler": false}, rang)
}

func TestAnIdleLoopSleeps(t *testing.T) {
	l, _ := watched(t)
	defer spin(t, l)()
	defer l.Quit()
	for range 10 { // a signal may wake it now and then
		planted := make(chan struct{})
		l.QueueInLoop(func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.pendingFunctors = append(l.pendingFunctors, func() {}) // with no ring
			close(planted)
		})
		check.Receive(t, "a functor to run", planted)
		time.Sleep(10 * time.Millisecond)
		if l.Pending() > 0 {
			return
		}
	}
	t.Error("the loop keeps taking turns, though nothing wakes it")
}
