// Package limiter holds requests to a steady rate, with a token bucket.
package limiter

import (
	"slices"
	"time"

	"example.com/timerlab/final/timer"
)

// A Limiter belongs to the goroutine that drives its scheduler.
type Limiter struct {
	scheduler timer.Scheduler
	every     time.Duration
	burst     int

	fullAt  timer.Timestamp // when the bucket was or will be full
	waiting []*waiter
	timer   timer.ID
}

type waiter struct{ fn func() }

// New returns a limiter with a full bucket. every and burst are positive, and
// their product fits in a time.Duration.
func New(s timer.Scheduler, every time.Duration, burst int) *Limiter {
	return &Limiter{scheduler: s, every: every, burst: burst, fullAt: s.Now()}
}

// Allow takes a token if it can do so without waiting.
func (l *Limiter) Allow() bool {
	return len(l.waiting) == 0 && l.take()
}

// Wait has fn run when its turn comes and there is a token for it.
func (l *Limiter) Wait(fn func()) (cancel func() bool) {
	w := &waiter{fn}
	l.waiting = append(l.waiting, w)
	l.arm()
	return func() bool {
		i := slices.Index(l.waiting, w)
		if i < 0 {
			return false
		}
		l.waiting = slices.Delete(l.waiting, i, i+1)
		l.arm()
		return true
	}
}

// untilToken returns how long it is until there is a token: zero or less if
// there is one now.
func (l *Limiter) untilToken() time.Duration {
	return l.fullAt.Sub(l.scheduler.Now()) - time.Duration(l.burst-1)*l.every
}

// take takes a token, and reports whether there was one.
func (l *Limiter) take() bool {
	if now := l.scheduler.Now(); l.fullAt.Before(now) {
		l.fullAt = now
	}
	if l.untilToken() > 0 {
		return false
	}
	l.fullAt = l.fullAt.Add(l.every)
	return true
}

// arm leaves one timer, set for the next token, or none if nobody waits.
func (l *Limiter) arm() {
	l.scheduler.Cancel(l.timer)
	if len(l.waiting) > 0 {
		l.timer = l.scheduler.RunAfter(max(l.untilToken(), 0), l.serve)
	}
}

// serve runs as many waiters as there are tokens.
func (l *Limiter) serve() {
	for len(l.waiting) > 0 && l.take() {
		w := l.waiting[0]
		l.waiting[0] = nil
		l.waiting = l.waiting[1:]
		w.fn()
	}
	l.arm()
}
