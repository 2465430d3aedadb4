// Package mailbox carries functors from any goroutine to a loop.
package mailbox

import "sync"

// A Mailbox holds functors until the loop takes them.
type Mailbox struct {
	wake func()

	mu      sync.Locker
	pending []func() // guarded by mu
	closed  bool     // guarded by mu
}

// New returns an empty mailbox. Calling wake makes the loop call Drain.
func New(mu sync.Locker, wake func()) *Mailbox {
	return &Mailbox{mu: mu, wake: wake}
}

// Post hands f to the loop, and reports whether it was accepted.
func (m *Mailbox) Post(f func()) bool {
	m.mu.Lock()
	if m.closed {
		m.mu.Unlock()
		return false
	}
	first := len(m.pending) == 0
	m.pending = append(m.pending, f)
	m.mu.Unlock()
	if first {
		m.wake()
	}
	return true
}

// Drain runs the functors that are waiting.
func (m *Mailbox) Drain() {
	m.mu.Lock()
	functors := m.pending
	m.pending = nil
	m.mu.Unlock()
	for _, f := range functors {
		f()
	}
}

// Close makes every later Post fail.
func (m *Mailbox) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
}
