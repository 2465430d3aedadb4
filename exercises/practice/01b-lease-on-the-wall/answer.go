// Package lease lends something for a limited time.
package lease

import (
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
)

// A Lease is a loan that runs out.
type Lease struct {
	steady   clock.Clock // never jumps
	wall     clock.Clock // shows the date, and can be set
	deadline timestamp.Timestamp
}

// New starts a lease of so many seconds.
func New(steady, wall clock.Clock, seconds int64) *Lease {
	deadline := wall.Now() + timestamp.Timestamp(seconds*1_000_000)
	return &Lease{steady: steady, wall: wall, deadline: deadline}
}

// Expired reports whether the lease has run out.
func (l *Lease) Expired() bool { return l.left() <= 0 }

// Remaining returns the time left, or 0 if there is none.
func (l *Lease) Remaining() time.Duration { return max(l.left(), 0) }

// EndsAt returns the date of the lease's end, to show to a person.
func (l *Lease) EndsAt() timestamp.Timestamp {
	return l.deadline
}

// left is negative once the deadline has passed.
func (l *Lease) left() time.Duration {
	return l.deadline.Sub(l.wall.Now())
}
