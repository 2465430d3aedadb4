// Package wheel is a hashed timing wheel.
package wheel

import (
	"time"

	"example.com/timerlab/final/timer"
)

// A Wheel belongs to the goroutine that drives its scheduler.
type Wheel struct {
	scheduler timer.Scheduler
	tick      time.Duration

	// TODO: the buckets, the cursor and the timer.
}

// An Entry is a handle on one callback.
type Entry struct {
	// TODO
}

// New returns an empty wheel. tick and buckets are positive.
func New(s timer.Scheduler, tick time.Duration, buckets int) *Wheel {
	return &Wheel{scheduler: s, tick: tick}
}

// After runs fn once, no sooner than d from now.
func (w *Wheel) After(d time.Duration, fn func()) *Entry {
	// TODO
	return &Entry{}
}

// Cancel removes an entry of this wheel, and reports whether it was waiting.
func (w *Wheel) Cancel(e *Entry) bool {
	// TODO
	return false
}

// Slots returns the number of entries waiting in each bucket.
func (w *Wheel) Slots() []int {
	// TODO
	return nil
}
