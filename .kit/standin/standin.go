// Package standin imitates epoll where there is none, so that steps 07 and 08 run
// on every system. Its only descriptors are Flags, of which the steps' standin.go
// files make an alarm and an eventfd.
package standin

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"
)

// Events is a set of things to wait for.
type Events uint32

// Readable means that a Flag is up.
const Readable Events = 1

// A Channel ties a descriptor to the code that serves it.
type Channel struct {
	FD     int
	Events Events
	OnRead func() error
}

// kernel is the table of descriptors. Its mutex guards all of it.
var kernel = struct {
	sync.Mutex
	last    Flag
	up      map[Flag]bool // has an entry for each open Flag
	changed chan struct{} // closed, and replaced, whenever a Flag is set
}{up: map[Flag]bool{}, changed: make(chan struct{})}

// A Flag is a descriptor that is readable while it is up. Any goroutine may use it.
type Flag int

// NewFlag opens a Flag that is down.
func NewFlag() Flag {
	kernel.Lock()
	defer kernel.Unlock()
	kernel.last++
	kernel.up[kernel.last] = false
	return kernel.last
}

// FD returns the descriptor, for a poller to watch.
func (f Flag) FD() int { return int(f) }

// Set puts the flag up or down. After Close it fails.
func (f Flag) Set(up bool) error {
	kernel.Lock()
	defer kernel.Unlock()
	if _, open := kernel.up[f]; !open {
		return os.ErrClosed
	}
	kernel.up[f] = up
	close(kernel.changed)
	kernel.changed = make(chan struct{})
	return nil
}

// Close releases the descriptor.
func (f Flag) Close() error {
	kernel.Lock()
	defer kernel.Unlock()
	delete(kernel.up, f)
	return nil
}

// A Poller watches channels, for one goroutine at a time. Every Poll reports a
// descriptor for as long as it is ready.
type Poller struct{ channels map[int]*Channel }

// New makes a poller.
func New() *Poller { return &Poller{channels: map[int]*Channel{}} }

// Add starts watching ch.
func (p *Poller) Add(ch *Channel) error {
	kernel.Lock()
	defer kernel.Unlock()
	if _, open := kernel.up[Flag(ch.FD)]; !open {
		return fmt.Errorf("the stand-in for epoll_ctl: %d is not an open descriptor", ch.FD)
	}
	p.channels[ch.FD] = ch
	return nil
}

// Remove stops watching ch.
func (p *Poller) Remove(ch *Channel) error {
	delete(p.channels, ch.FD)
	return nil
}

// Poll sleeps until a channel is ready or the timeout passes, and then calls each
// ready channel's handler. It stops at the first error. A negative timeout never passes.
func (p *Poller) Poll(timeout time.Duration) error {
	var expired <-chan time.Time
	if timeout >= 0 {
		expired = time.After(timeout)
	}
	ready, changed := p.ready()
	for len(ready) == 0 {
		select {
		case <-changed:
		case <-expired:
			return nil
		}
		ready, changed = p.ready()
	}
	for _, ch := range ready {
		if ch.OnRead != nil && p.channels[ch.FD] == ch {
			if err := ch.OnRead(); err != nil {
				return err
			}
		}
	}
	return nil
}

// ready returns the ready channels, and what to wait on if there are none.
func (p *Poller) ready() (ready []*Channel, changed <-chan struct{}) {
	kernel.Lock()
	defer kernel.Unlock()
	for _, fd := range slices.Sorted(maps.Keys(p.channels)) {
		if ch := p.channels[fd]; ch.Events&Readable != 0 && kernel.up[Flag(fd)] {
			ready = append(ready, ch)
		}
	}
	return ready, kernel.changed
}

// Close forgets the channels.
func (p *Poller) Close() error {
	clear(p.channels)
	return nil
}
