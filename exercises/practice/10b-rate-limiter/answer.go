// Package limiter holds requests to a steady rate, with a token bucket.
package limiter

import (
	"time"

	"example.com/timerlab/final/timer"
)

// A Limiter belongs to the goroutine that drives its scheduler.
type Limiter struct {
	scheduler timer.Scheduler
	every     time.Duration
	burst     int

	// TODO: the bucket, the queue and the timer.
}

// New returns a limiter with a full bucket. every and burst are positive, and
// their product fits in a time.Duration.
func New(s timer.Scheduler, every time.Duration, burst int) *Limiter {
	return &Limiter{scheduler: s, every: every, burst: burst}
}

// Allow takes a token if it can do so without waiting.
func (l *Limiter) Allow() bool {
	// TODO
	return false
}

// Wait has fn run when its turn comes and there is a token for it.
func (l *Limiter) Wait(fn func()) (cancel func() bool) {
	// TODO
	return func() bool { return false }
}
