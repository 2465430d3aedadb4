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
	// TODO: add f to the list, and wake the loop if nobody else has.
	return false
}

// Drain runs the functors that are waiting.
func (m *Mailbox) Drain() {
	// TODO
}

// Close makes every later Post fail.
func (m *Mailbox) Close() {
	// TODO
}
