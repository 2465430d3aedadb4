// Package forward makes step 06's queue usable from any goroutine, without
// changing it, by sending every call to the loop's thread.
package forward

import (
	"maps"
	"slices"
	"sync"

	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step05-set-and-active/timerset"
	"example.com/timerlab/step06-cancel-during-callback/cancelqueue"
	"example.com/timerlab/step07-runinloop/loop"
)

// A TimerQueue joins a queue to a loop. Any goroutine may use it.
type TimerQueue struct {
	loop  *loop.EventLoop
	queue *cancelqueue.Queue // only the loop's thread touches it

	// inFlight holds the IDs that have been given out for timers that have not
	// reached the queue. A cancel made on the loop can overtake such a timer.
	mu       sync.Mutex
	inFlight map[timerset.ID]bool // guarded by mu
}

// New returns a forwarder. The caller makes sure that l calls q.HandleRead when
// q's alarm rings.
func New(l *loop.EventLoop, q *cancelqueue.Queue) *TimerQueue {
	return &TimerQueue{loop: l, queue: q, inFlight: map[timerset.ID]bool{}}
}

// AddTimer notes that t is in flight, hands it to addTimerInLoop by way of
// RunInLoop, and returns its ID without waiting. The caller must not touch t
// again.
func (q *TimerQueue) AddTimer(t *timer.Timer) timerset.ID {
	id := timerset.IDOf(t) // read now, while t is still ours
	q.mu.Lock()
	q.inFlight[id] = true
	q.mu.Unlock()
	q.loop.RunInLoop(func() { q.addTimerInLoop(t) })
	return id
}

// addTimerInLoop adds t to the queue, unless a cancel has taken it out of
// flight. An error from the queue goes to the loop's Fail.
func (q *TimerQueue) addTimerInLoop(t *timer.Timer) {
	q.loop.AssertInLoopThread()
	if !q.land(timerset.IDOf(t)) {
		return
	}
	if err := q.queue.Add(t); err != nil {
		q.loop.Fail(err)
	}
}

// Cancel hands id to cancelInLoop by way of RunInLoop. On the loop it takes
// effect at once. From elsewhere it is a request, and the timer may fire before
// the request arrives.
func (q *TimerQueue) Cancel(id timerset.ID) {
	q.loop.RunInLoop(func() { q.cancelInLoop(id) })
}

// cancelInLoop takes the timer out of flight or, failing that, cancels it in the
// queue.
func (q *TimerQueue) cancelInLoop(id timerset.ID) {
	q.loop.AssertInLoopThread()
	if !q.land(id) {
		q.queue.Cancel(id)
	}
}

// land removes id from inFlight, and reports whether it was there. Of a timer's
// add and its cancel, only the first to arrive gets true.
func (q *TimerQueue) land(id timerset.ID) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	was := q.inFlight[id]
	delete(q.inFlight, id)
	return was
}

// The rest of this file arrives finished.

// InFlight returns the IDs in flight in ascending order, for looking at.
func (q *TimerQueue) InFlight() []timerset.ID {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Sorted(maps.Keys(q.inFlight))
}
