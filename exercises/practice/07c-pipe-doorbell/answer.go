//go:build linux

// Package doorbell wakes a thread that sleeps in epoll, through a pipe.
package doorbell

// A Bell is a pipe that is readable while a wake-up is waiting.
type Bell struct {
	readEnd, writeEnd int
}

// New makes the pipe.
func New() (*Bell, error) {
	// TODO: make the pipe with unix.Pipe2.
	return &Bell{readEnd: -1, writeEnd: -1}, nil
}

// FD returns the descriptor for a poller to watch.
func (b *Bell) FD() int { return b.readEnd }

// Wake makes FD readable.
func (b *Bell) Wake() error {
	// TODO
	return nil
}

// Drain makes FD unreadable.
func (b *Bell) Drain() error {
	// TODO
	return nil
}

// Close releases the pipe.
func (b *Bell) Close() error {
	// TODO
	return nil
}
