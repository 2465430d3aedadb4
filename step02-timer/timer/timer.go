// Package timer joins a deadline to the work that is due then.
package timer

import (
	"sync/atomic"
	"time"

	"example.com/timerlab/step01-timestamp/timestamp"
)

// numCreated is atomic because any goroutine may create a timer.
var numCreated atomic.Int64

// A Timer is a record of what to do and when. It does no waiting: whoever
// holds it must call Run at the right time.
type Timer struct {
	callback func()
	interval time.Duration
	sequence int64

	// expiration is the only field that changes. It belongs to whoever holds
	// the timer.
	expiration timestamp.Timestamp
}

// New returns a timer that is due at when and, if interval is positive, repeats.
// It takes the next sequence number; the first is 1, which leaves 0 free to mean
// "no timer". New panics with "timer: nil callback" rather than leave that
// mistake to be found when the timer is due.
func New(callback func(), when timestamp.Timestamp, interval time.Duration) *Timer {
	if callback == nil {
		panic("timer: nil callback")
	}
	return &Timer{
		callback:   callback,
		expiration: when,
		interval:   interval,
		sequence:   numCreated.Add(1),
	}
}

// Run calls the callback.
func (t *Timer) Run() { t.callback() }

// Restart prepares a timer that has run. A repeater becomes due one interval
// after now, so any lateness carries over to all its later runs. A one-shot's
// deadline becomes invalid.
func (t *Timer) Restart(now timestamp.Timestamp) {
	if t.Repeat() {
		t.expiration = now.Add(t.interval)
	} else {
		t.expiration = timestamp.Invalid
	}
}

// The rest of this file arrives finished.

// Expiration returns the timer's deadline.
func (t *Timer) Expiration() timestamp.Timestamp { return t.expiration }

// Interval returns the interval that New was given.
func (t *Timer) Interval() time.Duration { return t.interval }

// Repeat reports whether the interval is positive.
func (t *Timer) Repeat() bool { return t.interval > 0 }

// Sequence returns a number that no other timer has. A timer created later has
// a larger one.
func (t *Timer) Sequence() int64 { return t.sequence }

// NumCreated returns how many timers the program has created.
func NumCreated() int64 { return numCreated.Load() }
