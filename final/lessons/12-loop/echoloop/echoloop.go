// Package echoloop moves step 08's echo server onto lesson 12's loop. The server
// asks only for an echo.Loop, and this is one.
package echoloop

import (
	"errors"
	"sync"
	"time"

	"example.com/timerlab/final/lessons/10-slab-and-heap/queue"
	"example.com/timerlab/final/lessons/12-loop/loop"
	"example.com/timerlab/step03-timerfd/poller"
	"example.com/timerlab/step08-eventloop-api/echo"
	"example.com/timerlab/step08-eventloop-api/eventloop"
)

// A Loop gives a loop.Loop the calls of step 08's. Any goroutine may use it,
// except for Poller.
type Loop struct {
	inner *loop.Loop

	// The server keeps a timer's ID in one number, which is too small for a slot
	// and a generation. So it is given numbers, and ids says what they stand for.
	mu   sync.Mutex                     // guards the fields below
	ids  map[eventloop.TimerID]queue.ID // the timers that have neither started nor been cancelled
	last eventloop.TimerID              // the last number given out; the first is 1
	err  error                          // what Run will return
}

var _ echo.Loop = (*Loop)(nil)

// New wraps inner, which the caller still quits and closes.
func New(inner *loop.Loop) *Loop {
	return &Loop{inner: inner, ids: map[eventloop.TimerID]queue.ID{}}
}

// RunAfter schedules callback on the inner loop, and returns a new number for it.
func (l *Loop) RunAfter(delay time.Duration, callback func()) eventloop.TimerID {
	// Recipe: wrap callback in a function that first calls forget. Hold mu until ids
	// has the entry, or a timer that fires at once would leave it there for ever.
	l.mu.Lock()
	defer l.mu.Unlock()
	l.last++
	number := l.last
	l.ids[number] = l.inner.RunAfter(delay, func() {
		l.forget(number)
		callback()
	})
	return number
}

// Cancel stops a timer. A zero or spent number is ignored.
func (l *Loop) Cancel(number eventloop.TimerID) {
	l.inner.Cancel(l.forget(number))
}

// forget removes number from ids, and returns what it stood for, or the zero ID.
func (l *Loop) forget(number eventloop.TimerID) queue.ID {
	l.mu.Lock()
	defer l.mu.Unlock()
	id := l.ids[number]
	delete(l.ids, number)
	return id
}

// QueueInLoop has the loop call f soon, after whatever was queued before it.
func (l *Loop) QueueInLoop(f func()) {
	// Recipe: the inner loop has no list of functors, and needs none. Which of its
	// calls runs a function soon, first come, first served?
	l.inner.RunAfter(0, f)
}

// Watch has the loop add ch to its poller. An error goes to Fail.
func (l *Loop) Watch(ch *poller.Channel) {
	l.QueueInLoop(func() {
		if err := l.Poller().Add(ch); err != nil {
			l.Fail(err)
		}
	})
}

// Fail quits the inner loop, and makes Run return err, joined to any earlier failure.
func (l *Loop) Fail(err error) {
	l.mu.Lock()
	l.err = errors.Join(l.err, err)
	l.mu.Unlock()
	l.inner.Quit()
}

// Run runs the inner loop, and returns its error, joined to those given to Fail.
func (l *Loop) Run() error {
	err := l.inner.Run()
	l.mu.Lock()
	defer l.mu.Unlock()
	return errors.Join(err, l.err)
}

// The rest of this file arrives finished.

// Poller returns the inner loop's poller, for a handler or a callback to use.
func (l *Loop) Poller() *poller.Poller { return l.inner.Poller() }
