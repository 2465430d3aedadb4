package echoloop

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/final/lessons/12-loop/loop"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step03-timerfd/poller"
	"example.com/timerlab/step07-runinloop/eventfd"
	"example.com/timerlab/step08-eventloop-api/eventloop"
)

func init() { locktest.StopEarly() }

func newLoop(t *testing.T) *Loop {
	inner, err := loop.New(clock.NewManual())
	check.OK(t, err)
	check.Close(t, inner)
	return New(inner)
}

func TestTheLockGuardsIDsAndErr(t *testing.T) {
	locktest.Guards(t, func() locktest.Scene {
		l := newLoop(t)
		var number eventloop.TimerID
		return locktest.Scene{
			Lock:    &l.mu,
			Guarded: func() string { return fmt.Sprintf("ids=%v last=%v err=%v", l.ids, l.last, l.err) },
			Calls: []locktest.Call{
				{Name: "RunAfter", Do: func() { number = l.RunAfter(time.Hour, func() {}) }},
				{Name: "Cancel, or its forget,", Do: func() { l.Cancel(number) }},
				{Name: "forget, of a spent number,", Do: func() { l.forget(number) }},
				{Name: "Fail", Do: func() { l.Fail(errors.New("failed")) }},
			},
		}
	})
}

func TestATimerThatFiresAtOnceIsForgotten(t *testing.T) {
	locktest.Atomic(t, "the timer is added, and entered in ids, in one critical section.", func() locktest.Scene {
		l := newLoop(t)
		return locktest.Scene{Lock: &l.mu, Calls: []locktest.Call{
			{Name: "RunAfter(0)", Do: func() { l.RunAfter(0, func() {}) }},
			{Name: "RunExpired", Do: func() { l.inner.RunExpired() }},
		}, Fault: func() string {
			l.inner.RunExpired()
			if len(l.ids) > 0 {
				return "The timer has run, and its number is still in ids. Does it call forget?"
			}
			return ""
		}}
	})
}

func TestCancelStopsThatTimerAndNoOther(t *testing.T) {
	l := newLoop(t)
	var log []string
	note := func(name string) func() { return func() { log = append(log, name) } }
	first := l.RunAfter(0, note("first"))
	l.Cancel(0)
	l.Cancel(l.RunAfter(0, note("cancelled")))
	l.RunAfter(time.Hour, note("an hour early"))
	l.inner.RunExpired()
	l.RunAfter(0, note("second"))
	l.Cancel(first)
	l.inner.RunExpired()
	check.Equal(t, "callbacks", []string{"first", "second"}, log)
	check.Equal(t, "numbers in ids, with one timer pending", 1, len(l.ids))
}

func TestFunctorsRunOnTheLoopAndInOrder(t *testing.T) {
	l := newLoop(t)
	var log []int
	for i := range 3 {
		l.QueueInLoop(func() { log = append(log, i) })
	}
	check.Equal(t, "functors run before Run", nil, log)
	l.QueueInLoop(l.inner.Quit)
	check.OK(t, l.Run())
	check.Equal(t, "functors run", []int{0, 1, 2}, log)
}

func TestWatchLeavesThePollerToTheLoop(t *testing.T) {
	l := newLoop(t)
	e, err := eventfd.New()
	check.OK(t, err)
	check.Close(t, e)
	e.Wake()
	l.Watch(&poller.Channel{FD: e.FD(), Events: poller.Readable, OnRead: func() error { return errors.New("the handler ran") }})
	if l.Poller().Poll(0) != nil {
		t.Fatal("Watch adds the channel itself.\nThe rule: the poller has no lock, so only the loop's goroutine touches it.")
	}
	check.Error(t, "the handler ran", l.Run())
}

func TestFailuresComeOutOfRun(t *testing.T) {
	l := newLoop(t)
	l.Fail(errors.New("first"))
	l.Fail(errors.New("second"))
	err := l.Run()
	check.Error(t, "first", err)
	check.Error(t, "second", err)

	l = newLoop(t)
	l.Watch(&poller.Channel{FD: -1})
	check.Error(t, "epoll_ctl", l.Run())
}
