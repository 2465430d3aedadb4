package eventloop

import (
	"errors"
	"fmt"
	"math"
	"os"
	"sync/atomic"

	"example.com/timerlab/final/internal/core"
	"example.com/timerlab/final/internal/funcname"
)

// Channel is a loop's watch on one descriptor. Any goroutine may use it.
type Channel struct {
	// Fixed by Watch.
	loop *Loop
	key  watchKey
	fn   func(Events)

	reports uint // owned by Run: how many polls have found it ready

	// wanted is the Events to deliver, and 0 once the Channel is removed. It is
	// written under loop.mu, and read just before each callback, because an
	// earlier callback of the same turn may have changed it.
	wanted atomic.Uint32
}

type readyEvent struct {
	channel *Channel
	events  Events
}

// Watch calls fn on the loop in every turn in which fd has one of events: it is
// level-triggered. Make fd non-blocking, and remove the Channel before closing
// fd. A descriptor can be watched once in a loop, and a regular file not at all.
//
// Closing fd first ends the watch too. But while a duplicate of fd is open, fn
// may be called up to 64 more times before the loop notices.
func (l *Loop) Watch(fd int, events Events, fn func(Events)) (*Channel, error) {
	if fn == nil {
		panic("eventloop: nil callback")
	}
	l.timers.MustBeMade()
	if fd < 0 || fd > math.MaxInt32 {
		return nil, fmt.Errorf("eventloop: %d is not a descriptor", fd)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, ErrClosed
	}
	l.watches++
	c := &Channel{loop: l, key: watchKey{int32(fd), l.watches}, fn: fn}
	old := l.channels[c.key.fd]
	err := c.control(l.poller.add, events)
	if old == nil && errors.Is(err, os.ErrExist) {
		// An orphan's file is back under its old number: see findChannels.
		err = c.control(l.poller.modify, events)
	}
	if err != nil {
		return nil, err
	}
	if old != nil {
		// Its descriptor was closed under it, and the number is now ours.
		old.forget()
	}
	l.channels[c.key.fd] = c
	return c, nil
}

// SetEvents replaces the events that the Channel waits for.
func (c *Channel) SetEvents(events Events) error {
	c.loop.mu.Lock()
	defer c.loop.mu.Unlock()
	wanted := Events(c.wanted.Load())
	switch {
	case c.loop.closed:
		return ErrClosed
	case wanted == 0:
		return ErrRemoved
	case wanted == events|Hangup|Error:
		return nil
	}
	return c.control(c.loop.poller.modify, events)
}

// Remove ends the watch, and leaves the descriptor open. Called on the loop, it
// also stops events already collected; from elsewhere, one callback may be on
// its way. Removing twice, or after Close, does nothing.
func (c *Channel) Remove() error {
	c.loop.mu.Lock()
	defer c.loop.mu.Unlock()
	if c.wanted.Load() == 0 {
		return nil
	}
	c.forget()
	return c.describe(c.loop.poller.remove(c.key))
}

func (c *Channel) control(apply func(watchKey, Events) error, events Events) error {
	if events&^allEvents != 0 {
		return c.describe(errors.New("unknown events in " + events.String()))
	}
	err := apply(c.key, events)
	if err == nil {
		c.wanted.Store(uint32(events | Hangup | Error))
	}
	return c.describe(err)
}

func (c *Channel) describe(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("eventloop: descriptor %d: %w", c.key.fd, err)
}

// forget is called with loop.mu held.
func (c *Channel) forget() {
	c.wanted.Store(0)
	delete(c.loop.channels, c.key.fd)
}

// checkEvery is how often a Channel that is ready is checked for having been
// closed. The check is a system call, too slow to make for each event.
const checkEvery = 64

// findChannels adds the events' Channels to the turn, and leaves out orphans.
//
// An orphan is a watch whose descriptor was closed while a duplicate stays open.
// The kernel goes on reporting it, and offers no way to remove it. A parked loop
// can sleep through it, but a blocked one would wake at once, again and again.
func (l *Loop) findChannels(events []event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range events {
		c := l.channels[e.key.fd]
		if c == nil || c.key != e.key { // An orphan, or removed since the poll.
			l.blockUntil = core.Time{}
			continue
		}
		c.reports++
		if c.reports%checkEvery == 0 && l.poller.modify(c.key, Events(c.wanted.Load())) != nil {
			c.forget()
			continue
		}
		l.turn.ready = append(l.turn.ready, readyEvent{c, e.events})
	}
}

// runChannels calls back the turn's Channels, or those that are left.
func (l *Loop) runChannels() {
	t := &l.turn
	for t.served < len(t.ready) {
		r := t.ready[t.served]
		t.ready[t.served] = readyEvent{}
		t.served++
		if events := r.events & Events(r.channel.wanted.Load()); events != 0 {
			l.running.Store(uintptr(funcname.Of(r.channel.fn)))
			r.channel.fn(events)
			l.running.Store(0)
		}
	}
}
