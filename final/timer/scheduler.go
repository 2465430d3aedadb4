package timer

import (
	"context"
	"time"

	"example.com/timerlab/final/internal/core"
)

// Scheduler is what [Manager] and eventloop.Loop both offer. Any goroutine may
// call any method, and so may a callback. None waits for a callback.
//
// Any delay works: one that is zero or negative is due at the next pass, and
// the largest never is. A nil callback panics at the call, and so does a repeat
// interval that is not positive. Once it is closed, scheduling returns the zero ID.
type Scheduler interface {
	// Now reads the clock that the timers go by.
	Now() Timestamp

	// RunAt runs fn once, at when.
	RunAt(when Timestamp, fn func()) ID

	// RunAfter runs fn once, after d.
	RunAfter(d time.Duration, fn func()) ID

	// RunEvery runs fn at every multiple of d from now. It does not drift,
	// and ticks that were missed are skipped, not made up in a burst.
	RunEvery(d time.Duration, fn func()) ID

	// RunTicks is RunEvery for a callback that is told how many ticks were
	// skipped just before this one, and returns false to stop.
	RunTicks(d time.Duration, fn func(missed int) (again bool)) ID

	// Cancel removes a pending timer. Once it reports true no run starts,
	// though a repeater's run that has started may still be executing. For a
	// one-shot, either Cancel reports true or the callback runs, never both,
	// even after Close.
	Cancel(id ID) bool

	// Refresh gives a pending timer its delay or interval again, from now. It
	// reports false, and changes nothing, once a one-shot's run has started,
	// and for a timer that has no delay, as one from RunAt.
	Refresh(id ID) bool

	// Reset gives a timer a new delay or interval, from now. It also reports
	// true for a one-shot whose callback has started, which then runs again. So
	// true does not mean that the old run was prevented, as a lease needs: for
	// that answer, use a [Timer].
	Reset(id ID, d time.Duration) bool

	// ResetFromStart gives a timer a new delay or interval, from where the old
	// one began: its deadline less its delay. It reports false for a timer
	// that has none, as one from RunAt. As with Reset, true does not mean that
	// the old run was prevented; a [Timer] tells that.
	ResetFromStart(id ID, d time.Duration) bool

	// ResetAt moves a timer to when, and keeps its delay or interval. It reads
	// the clock only if when is before every other deadline, so it is the
	// cheapest move. As with Reset, true does not mean that the old run was
	// prevented; a [Timer] tells that.
	ResetAt(id ID, when Timestamp) bool

	// Len returns the number of pending timers. A running one-shot is not one.
	Len() int
}

// Runner is a Scheduler together with what its owner needs, to start, watch and stop it.
type Runner interface {
	Scheduler

	// Run calls the callbacks, on the calling goroutine, until it is stopped.
	// It returns nil after Close, and ctx's error when ctx is done, having
	// started at most 256 more timers.
	Run(ctx context.Context) error

	// Close drops the pending timers and ends Run, without waiting for it.
	Close() error

	// Stats reports what the driver is doing, without waiting for a callback.
	Stats() Stats

	// Deadline returns when a pending timer is next due, or false if id names none.
	Deadline(id ID) (Timestamp, bool)
}

// hostOf finds the Manager or Loop behind s, even through a wrapper, by the one
// thing that every Scheduler gives out: an ID.
func hostOf(s Scheduler) core.Host {
	id := s.RunAt(Timestamp(core.Never()), func() {})
	s.Cancel(id)
	return core.HostOf(core.ID(id))
}
