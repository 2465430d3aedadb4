//go:build linux

// Package iomanager drives a manager from epoll, with no timerfd: the time to
// the next deadline is epoll_wait's timeout.
package iomanager

import (
	"errors"
	"sync/atomic"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step03-timerfd/poller"
	"example.com/timerlab/step07-runinloop/eventfd"
	"example.com/timerlab/step09-sylar-manager/manager"
)

// maxTimeout bounds the sleep while timers wait. The manager can make up for a
// clock set back only to its last reading, so readings must not be far apart.
const maxTimeout = 3 * time.Second

// An IOManager is a manager and its driver. Any goroutine may add timers or call
// Stop.
type IOManager struct {
	*manager.Manager
	poller   *poller.Poller // belongs to Run while that is running
	wakeup   *eventfd.Eventfd
	stopping atomic.Bool
}

// New returns a driver whose manager reads c, and tickles it through an eventfd.
func New(c clock.Clock) (*IOManager, error) {
	p, wakeup, err := eventfd.NewPoller()
	if err != nil {
		return nil, err
	}
	return &IOManager{Manager: manager.New(c, wakeup.Wake), poller: p, wakeup: wakeup}, nil
}

// Run polls until the next deadline, for at most maxTimeout, or with no timeout
// if there are no timers. Then it calls the expired callbacks, and goes round
// again, until Stop or an error from Poll. One goroutine at a time may call it.
func (m *IOManager) Run() error {
	for !m.stopping.Load() {
		timeout := poller.Forever
		if next, ok := m.GetNextTimer(); ok {
			timeout = min(next, maxTimeout)
		}
		if err := m.poller.Poll(timeout); err != nil {
			return err
		}
		for _, callback := range m.ListExpiredCallbacks() {
			callback()
		}
	}
	return nil
}

// Stop makes Run return, now and from now on, waking it if it sleeps.
func (m *IOManager) Stop() {
	m.stopping.Store(true)
	m.wakeup.Wake()
}

// Close releases the eventfd and the poller. Call it after Run has returned.
func (m *IOManager) Close() error {
	return errors.Join(m.wakeup.Close(), m.poller.Close())
}

// The rest of this file arrives finished.

// Poller returns the poller. Use it before Run, or from a handler or callback.
func (m *IOManager) Poller() *poller.Poller { return m.poller }
