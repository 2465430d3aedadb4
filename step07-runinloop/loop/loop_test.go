package loop_test

import (
	"errors"
	"sync"
	"testing"

	"example.com/timerlab/.kit/background"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step03-timerfd/poller"
	"example.com/timerlab/step07-runinloop/eventfd"
	"example.com/timerlab/step07-runinloop/loop"
)

func newLoop(t *testing.T) *loop.EventLoop {
	l, err := loop.New()
	check.OK(t, err)
	check.Close(t, l)
	return l
}

func start(t *testing.T) *background.Loop {
	l, err := background.New()
	check.OK(t, err)
	check.Close(t, l)
	return l
}

// run calls Loop, and fails the test if it never returns.
func run(t *testing.T, l *loop.EventLoop) error {
	t.Helper()
	result := make(chan error, 1)
	go func() { result <- l.Loop() }()
	return check.Receive(t, "Loop to return (is it asleep with functors pending?)", result)
}

// ready returns a channel that stays readable.
func ready(t *testing.T, onRead func() error) *poller.Channel {
	e, err := eventfd.New()
	check.OK(t, err)
	check.Close(t, e)
	e.Wake()
	return &poller.Channel{FD: e.FD(), Events: poller.Readable, OnRead: onRead}
}

func TestOnlyTheGoroutineInsideLoopIsInTheLoopThread(t *testing.T) {
	l := start(t)
	var inside, child bool
	l.Do(func() {
		l.AssertInLoopThread()
		inside = l.IsInLoopThread()
		background.Elsewhere(func() { child = l.IsInLoopThread() })
	})
	check.Equal(t, "a functor is in the loop", true, inside)
	check.Equal(t, "a goroutine that it starts is in the loop", false, child)
	check.Panics(t, "outside the loop's thread", func() { l.Poller() })
}

func TestRunInLoopIsInlineAndQueueInLoopNeverIs(t *testing.T) {
	l := newLoop(t)
	var log []string
	l.RunInLoop(func() {
		l.QueueInLoop(func() { log = append(log, "queued") })
		l.RunInLoop(func() { log = append(log, "inline") })
		log = append(log, "end of functor")
		l.Quit()
	})
	check.Equal(t, "Pending before Loop", 1, l.Pending())
	check.OK(t, run(t, l))
	check.Equal(t, "order", []string{"inline", "end of functor", "queued"}, log)
}

func TestEachGoroutinesFunctorsRunOnceAndInOrder(t *testing.T) {
	l := start(t)
	var got, want [4][]int // got has no lock: only the loop touches it
	var wg sync.WaitGroup
	for g := range got {
		wg.Go(func() {
			for i := range 200 {
				want[g] = append(want[g], i)
				l.RunInLoop(func() { got[g] = append(got[g], i) })
			}
		})
	}
	wg.Wait()
	check.OK(t, l.Stop())
	check.Equal(t, "functors run", want, got)
}

func TestFunctorsQueuedDuringATurnFollowAllOfThatTurns(t *testing.T) {
	l := newLoop(t)
	var log []string
	note := func(s string) func() { return func() { log = append(log, s) } }
	l.QueueInLoop(func() {
		l.QueueInLoop(note("second turn"))
		l.Quit()
		l.QueueInLoop(note("second turn, after the Quit"))
	})
	l.QueueInLoop(note("first turn"))
	check.OK(t, run(t, l))
	check.Equal(t, "order (do new functors overwrite the list that is being run?)", []string{"first turn", "second turn", "second turn, after the Quit"}, log)
}

func TestAFunctorThatRequeuesItselfStarvesNoIO(t *testing.T) {
	l := newLoop(t)
	turns := 0
	var again func()
	again = func() {
		turns++
		if turns < 1000 {
			l.QueueInLoop(again)
		}
	}
	l.Watch(ready(t, func() error { l.Quit(); return nil }))
	l.QueueInLoop(again)
	check.OK(t, run(t, l))
	check.Equal(t, "runs of the functor before the handler stopped the loop", 2, turns)
}

func TestQuitBeforeLoopIsRememberedAndUsedUp(t *testing.T) {
	l := newLoop(t)
	l.Quit()
	check.OK(t, run(t, l))
	ran := false
	l.QueueInLoop(func() { l.QueueInLoop(func() { ran = true; l.Quit() }) })
	check.OK(t, run(t, l))
	check.Equal(t, "the second Loop ran until its own Quit", true, ran)
}

func TestARunningLoopRefusesLoopAndClose(t *testing.T) {
	l := start(t)
	l.Do(func() {})
	check.Error(t, "already running", run(t, l.EventLoop))
	check.Error(t, "already running", l.EventLoop.Close())
}

func TestErrorsComeOutOfLoop(t *testing.T) {
	l := newLoop(t)
	l.Watch(&poller.Channel{FD: -1})
	check.Error(t, "epoll_ctl", run(t, l))

	l = newLoop(t)
	l.Fail(errors.New("first"))
	l.Fail(errors.New("second"))
	err := run(t, l)
	check.Error(t, "first", err)
	check.Error(t, "second", err)

	l = newLoop(t)
	l.Watch(ready(t, func() error { return errors.New("handler failed") }))
	check.Error(t, "handler failed", run(t, l))
}
