package main

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"example.com/timerlab/final/timer"
)

var (
	errDeadline = errors.New("no reply by the deadline")
	errClosed   = errors.New("the client was closed")
)

// policy says how hard to try.
type policy struct {
	deadline           time.Duration // for a request, with all its attempts
	firstWait, maxWait time.Duration // between attempts: the wait doubles, up to maxWait
	// jitter varies a wait, so that requests lost together are not resent together.
	jitter func(time.Duration) time.Duration
}

// outcome is how a request ended.
type outcome struct {
	id       uint64
	attempts int
	took     time.Duration
	err      error // nil if it was answered
}

// client sends requests over a link that loses them, again and again, until
// each is answered or out of time. A request costs two timers and no goroutine.
//
// It is written as a package would be, with no main to drive its timers: they
// drive themselves. It knows no sockets, so a test can supply the link.
type client struct {
	timers *timer.Manager
	policy policy
	send   func(id uint64) // called with mu held: it must not block, or call the client

	mu      sync.Mutex // guards all below, and the requests
	pending map[uint64]*request
	lastID  uint64
	closed  bool
}

type request struct {
	start    timer.Timestamp
	attempts int
	wait     time.Duration
	deadline timer.ID     // set once, so an ID will do
	retry    *timer.Timer // set again after each attempt
	done     func(outcome)
}

func newClient(p policy, send func(id uint64)) *client {
	timers := timer.NewManager(timer.WithAutoRun())
	return &client{timers: timers, policy: p, send: send, pending: map[uint64]*request{}}
}

// do starts a request. It calls done exactly once, and done must not block.
func (c *client) do(done func(outcome)) {
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	if c.closed {
		c.mu.Unlock()
		done(outcome{id: id, err: errClosed})
		return
	}
	// The callbacks take the lock too, so neither runs before r is complete.
	defer c.mu.Unlock()
	r := &request{start: c.timers.Now(), attempts: 1, wait: c.policy.firstWait, done: done}
	c.pending[id] = r
	r.deadline = c.timers.RunAt(r.start.Add(c.policy.deadline), func() { c.finish(id, errDeadline) })
	r.retry = timer.NewTimer(c.timers, func() { c.resend(id) })
	r.retry.Reset(c.policy.jitter(r.wait))
	c.send(id)
}

// resend is the retry timer's callback. It sets its own timer again.
func (c *client) resend(id uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.pending[id]
	if r == nil {
		return // The reply came as this callback started, too late for Stop.
	}
	r.attempts++
	r.wait = min(2*r.wait, c.policy.maxWait)
	r.retry.Reset(c.policy.jitter(r.wait))
	c.send(id)
}

// reply ends a request. A late, repeated or unknown reply is ignored.
func (c *client) reply(id uint64) { c.finish(id, nil) }

// finish lets the first of the reply, the deadline and close decide the outcome.
func (c *client) finish(id uint64, err error) {
	c.mu.Lock()
	r := c.pending[id]
	delete(c.pending, id)
	c.mu.Unlock()
	if r == nil {
		return
	}
	c.timers.Cancel(r.deadline)
	r.retry.Stop()
	r.done(outcome{id, r.attempts, c.timers.Now().Sub(r.start), err})
}

// close fails the requests in flight, oldest first, and all later ones.
func (c *client) close() {
	c.mu.Lock()
	c.closed = true
	ids := slices.Sorted(maps.Keys(c.pending))
	c.mu.Unlock()
	for _, id := range ids {
		c.finish(id, errClosed)
	}
}
