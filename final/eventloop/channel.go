package eventloop

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
)

// Events is a set of conditions on a descriptor.
type Events uint32

// Hangup and Error are reported whether or not they were asked for.
const (
	Readable Events = 1 << iota // a read will not block; it may find end of file
	Writable                    // a write will not block
	Hangup                      // both directions are closed, or a pipe has lost its writers
	Error                       // the next read or write will return an error

	allEvents = Readable | Writable | Hangup | Error
)

// String returns names such as "Readable|Hangup", or "none".
func (e Events) String() string {
	var names []string
	for i, name := range []string{"Readable", "Writable", "Hangup", "Error"} {
		if e&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	if unknown := e &^ allEvents; unknown != 0 {
		names = append(names, fmt.Sprintf("%#x", uint32(unknown)))
	}
	if names == nil {
		return "none"
	}
	return strings.Join(names, "|")
}

// Channel is a loop's watch on one descriptor. Any goroutine may use it.
type Channel struct {
	loop *Loop
	key  watchKey
	fn   func(Events)
	// wanted is the Events to deliver, and 0 once the Channel is removed. It is
	// written under loop.mu, and read just before each callback, because an
	// earlier callback of the same turn may have changed it.
	wanted atomic.Uint32
}

// watchKey travels through epoll with each event. A descriptor's number alone
// would not do: it may be closed and reused while its event is on the way.
type watchKey struct{ fd, serial int32 }

// event is what the poller reports.
type event struct {
	key    watchKey
	events Events
}

type readyEvent struct {
	channel *Channel
	events  Events
}

// Watch calls fn on the loop in every turn in which fd has one of events: it is
// level-triggered. Make fd non-blocking, and remove the Channel before closing
// fd. A descriptor can be watched once in a loop, and a regular file not at all.
func (l *Loop) Watch(fd int, events Events, fn func(Events)) (*Channel, error) {
	if fn == nil {
		panic("eventloop: nil callback")
	}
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
	if err := c.control(l.poller.add, events); err != nil {
		return nil, err
	}
	if old := l.channels[c.key.fd]; old != nil {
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
	switch wanted := Events(c.wanted.Load()); {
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

// dispatch calls the Channels back. If one panics, the rest lose nothing: being
// level-triggered, their events are reported again.
func (l *Loop) dispatch(events []event) {
	if len(events) == 0 {
		return
	}
	l.ready = l.ready[:0]
	l.mu.Lock()
	for _, e := range events {
		if c := l.channels[e.key.fd]; c != nil && c.key == e.key {
			l.ready = append(l.ready, readyEvent{c, e.events})
		}
	}
	l.mu.Unlock()
	defer clear(l.ready)
	for _, r := range l.ready {
		if events := r.events & Events(r.channel.wanted.Load()); events != 0 {
			r.channel.fn(events)
		}
	}
}
