// Package loop is one thread that sleeps in epoll and runs what it is handed.
// Data that only the loop touches needs no lock, so other goroutines send it
// functions ("functors", as muduo says) and never touch that data.
//
//	any goroutine:  append to pendingFunctors, then Wake
//	the loop:       Poll --> channels' handlers --> pendingFunctors --> Poll ...
//
// It knows nothing about timers. "The loop's thread" is muduo's term; in Go, that
// is a goroutine.
package loop

import (
	"errors"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/timerlab/step03-timerfd/poller"
	"example.com/timerlab/step07-runinloop/eventfd"
)

// ErrRunning is what Loop returns if the loop is running already.
var ErrRunning = errors.New("loop: already running")

// An EventLoop's methods may be called by any goroutine, except where they say
// otherwise.
type EventLoop struct {
	wakeup *eventfd.Eventfd
	owner  atomic.Int64 // the goroutineID of whoever is inside Loop, or 0

	mu              sync.Mutex
	pendingFunctors []func() // guarded by mu

	// Only the loop's thread touches these.
	poller                 *poller.Poller
	callingPendingFunctors bool
	quit                   bool
	err                    error // what Loop will return
}

// New returns a loop that is not yet running, with a poller that an eventfd can
// wake.
func New() (*EventLoop, error) {
	p, wakeup, err := eventfd.NewPoller()
	if err != nil {
		return nil, err
	}
	return &EventLoop{poller: p, wakeup: wakeup}, nil
}

// Loop makes the caller the loop's thread. It polls with no timeout and runs the
// pending functors, in turns, until Quit, Fail or a handler's error stops it. After
// a Quit it may be called again. While it is running, it returns ErrRunning to any
// other caller.
func (l *EventLoop) Loop() error {
	if !l.owner.CompareAndSwap(0, goroutineID()) {
		return ErrRunning
	}
	defer l.owner.Store(0)

	l.quit = false
	for !l.quit {
		if err := l.poller.Poll(poller.Forever); err != nil {
			return err
		}
		l.doPendingFunctors()
	}
	return l.err
}

// IsInLoopThread reports whether the caller is the goroutine inside Loop. While
// the loop is not running, nobody is.
func (l *EventLoop) IsInLoopThread() bool {
	return l.owner.Load() == goroutineID()
}

// AssertInLoopThread panics with "loop: called from outside the loop's thread"
// unless IsInLoopThread. It turns a rare data race into a certain failure.
func (l *EventLoop) AssertInLoopThread() {
	if !l.IsInLoopThread() {
		panic("loop: called from outside the loop's thread")
	}
}

// RunInLoop calls f at once if the caller is the loop, and queues it otherwise.
func (l *EventLoop) RunInLoop(f func()) {
	if l.IsInLoopThread() {
		f()
	} else {
		l.QueueInLoop(f)
	}
}

// QueueInLoop appends f to the pending functors, and then wakes the loop unless the
// caller is a channel's handler.
func (l *EventLoop) QueueInLoop(f func()) {
	l.mu.Lock()
	l.pendingFunctors = append(l.pendingFunctors, f)
	l.mu.Unlock()

	// A handler is followed by doPendingFunctors in any case. A functor is not:
	// what comes after it is Poll, which would sleep while f waits.
	if !l.IsInLoopThread() || l.callingPendingFunctors {
		l.wakeup.Wake()
	}
}

// doPendingFunctors takes the whole list and runs it in order, with
// callingPendingFunctors set. It holds no lock while they run, so a functor may
// queue another; that one waits for the next turn, and I/O is not starved.
func (l *EventLoop) doPendingFunctors() {
	l.mu.Lock()
	functors := l.pendingFunctors
	l.pendingFunctors = nil
	l.mu.Unlock()

	l.callingPendingFunctors = true
	for _, f := range functors {
		f()
	}
	l.callingPendingFunctors = false
}

// Quit makes Loop return at the end of a turn. It is queued like any functor, so
// those queued before it still run, and a Quit that comes before Loop is not lost.
func (l *EventLoop) Quit() {
	l.QueueInLoop(func() { l.quit = true })
}

// Fail is Quit, but Loop returns err, joined to any earlier failure. It serves
// code on the loop that has no caller to return an error to.
func (l *EventLoop) Fail(err error) {
	l.QueueInLoop(func() {
		l.quit = true
		l.err = errors.Join(l.err, err)
	})
}

// Watch adds ch to the poller by way of RunInLoop. An error goes to Fail.
func (l *EventLoop) Watch(ch *poller.Channel) {
	l.RunInLoop(func() {
		if err := l.poller.Add(ch); err != nil {
			l.Fail(err)
		}
	})
}

// Close releases the eventfd and the poller. While the loop is running it
// returns ErrRunning instead.
func (l *EventLoop) Close() error {
	if l.owner.Load() != 0 {
		return ErrRunning
	}
	return errors.Join(l.wakeup.Close(), l.poller.Close())
}

// The rest of this file arrives finished.

// goroutineID returns the caller's number, which is never 0 and never reused. Go
// shows it only in the first line of runtime.Stack: "goroutine 18 [running]:".
func goroutineID() int64 {
	buf := make([]byte, 64)
	words := strings.Fields(string(buf[:runtime.Stack(buf, false)]))
	id, err := strconv.ParseInt(words[1], 10, 64)
	if err != nil {
		panic(err)
	}
	return id
}

// Poller returns the poller, after asserting that the caller is the loop.
func (l *EventLoop) Poller() *poller.Poller {
	l.AssertInLoopThread()
	return l.poller
}

// Pending returns the number of functors waiting, for looking at.
func (l *EventLoop) Pending() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.pendingFunctors)
}
