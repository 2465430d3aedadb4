// Package handloop stands in for the event loop of steps 07 and 08, on any
// system. It has no thread: the test plays the loop and every other goroutine in
// turn, so events come in exactly the order that it chooses.
package handloop

import (
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step05-set-and-active/timerset"
	"example.com/timerlab/step06-cancel-during-callback/cancelqueue"
)

// maxTurns turns a loop that never sleeps from a hang into a failure.
const maxTurns = 100_000

// A Loop runs step 06's queue on a manual clock. A caller is on the loop inside
// Do and RunFor, and is another goroutine anywhere else.
type Loop struct {
	Clock *clock.Manual
	Queue *cancelqueue.Queue

	// Woken, if set, is called when another goroutine has queued a functor,
	// before that goroutine goes on.
	Woken func()

	t       testing.TB
	alarm   *alarm.Manual
	pending []func()
	onLoop  bool
	turns   int
}

// New returns a loop that reports its failures to t.
func New(t testing.TB) *Loop {
	c := clock.NewManual()
	a := alarm.NewManual(c)
	return &Loop{Clock: c, Queue: cancelqueue.New(c, a), t: t, alarm: a}
}

// Do calls f as a channel's handler: on the loop, ahead of the pending functors.
func (l *Loop) Do(f func()) {
	defer func(was bool) { l.onLoop = was }(l.onLoop)
	l.onLoop = true
	f()
}

// RunFor runs the pending functors and then lets d pass, firing timers on the way.
func (l *Loop) RunFor(d time.Duration) {
	l.Do(func() {
		l.doPending()
		l.Fail(l.alarm.RunFor(d, func() error {
			err := l.Queue.HandleRead()
			l.doPending()
			return err
		}))
	})
}

func (l *Loop) doPending() {
	for {
		l.turns++
		if l.turns > maxTurns {
			l.t.Fatalf("the loop is still busy after %d turns: something keeps adding itself", maxTurns)
		}
		if len(l.pending) == 0 {
			return
		}
		f := l.pending[0]
		l.pending = l.pending[1:]
		f()
	}
}

// IsInLoopThread reports whether the caller is playing the loop. Under
// interleave.Pairs, goroutines take turns to ask.
//
//go:norace
func (l *Loop) IsInLoopThread() bool { return l.onLoop }

// RunInLoop calls f at once on the loop, and queues it otherwise.
func (l *Loop) RunInLoop(f func()) {
	if l.onLoop {
		f()
	} else {
		l.QueueInLoop(f)
	}
}

// QueueInLoop appends f to the pending functors.
func (l *Loop) QueueInLoop(f func()) {
	l.pending = append(l.pending, f)
	if !l.onLoop && l.Woken != nil {
		l.Woken()
	}
}

// Fail ends the test, unless err is nil.
func (l *Loop) Fail(err error) {
	if err != nil {
		l.t.Fatalf("the loop failed: %v", err)
	}
}

// RunAt is step 08's RunAt.
func (l *Loop) RunAt(when timestamp.Timestamp, callback func()) timerset.ID {
	return l.add(timer.New(callback, when, 0))
}

// RunAfter is step 08's RunAfter.
func (l *Loop) RunAfter(delay time.Duration, callback func()) timerset.ID {
	return l.RunAt(l.Clock.Now().Add(delay), callback)
}

// RunEvery is step 08's RunEvery.
func (l *Loop) RunEvery(interval time.Duration, callback func()) timerset.ID {
	if interval <= 0 {
		panic("eventloop: non-positive interval")
	}
	return l.add(timer.New(callback, l.Clock.Now().Add(interval), interval))
}

// Cancel is step 08's Cancel.
func (l *Loop) Cancel(id timerset.ID) { l.Queue.Cancel(id) }

// add needs no hop to the loop, since there is only one real goroutine.
func (l *Loop) add(t *timer.Timer) timerset.ID {
	l.Fail(l.Queue.Add(t))
	return timerset.IDOf(t)
}
