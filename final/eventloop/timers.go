package eventloop

import (
	"time"

	"example.com/timerlab/final/internal/core"
	"example.com/timerlab/final/timer"
)

// Now reads the monotonic clock.
func (l *Loop) Now() timer.Timestamp { return timer.Timestamp(l.timers.Now()) }

// RunAt runs fn once, at when.
func (l *Loop) RunAt(when timer.Timestamp, fn func()) timer.ID {
	return timer.ID(l.timers.RunAt(core.Time(when), fn))
}

// RunAfter runs fn once, after d.
func (l *Loop) RunAfter(d time.Duration, fn func()) timer.ID {
	return timer.ID(l.timers.RunAfter(d, fn))
}

// RunEvery runs fn every d, without drift.
func (l *Loop) RunEvery(d time.Duration, fn func()) timer.ID {
	return timer.ID(l.timers.RunEvery(d, fn))
}

// RunTicks runs fn every d, with the number of ticks missed, until it returns false.
func (l *Loop) RunTicks(d time.Duration, fn func(missed int) (again bool)) timer.ID {
	return timer.ID(l.timers.RunTicks(d, fn))
}

// Cancel removes a pending timer, and reports whether there was one.
func (l *Loop) Cancel(id timer.ID) bool { return l.timers.Cancel(core.ID(id)) }

// Refresh gives a pending timer its delay or interval again, from now.
func (l *Loop) Refresh(id timer.ID) bool { return l.timers.Refresh(core.ID(id)) }

// Reset gives a timer a new delay or interval, from now. It also reports true for
// a one-shot whose callback has started, which then runs again. To learn whether
// the old run was prevented, use a [timer.Timer].
func (l *Loop) Reset(id timer.ID, d time.Duration) bool { return l.timers.Reset(core.ID(id), d) }

// ResetFromStart gives a timer a new delay or interval, from where the old one
// began. As with Reset, true does not mean that the old run was prevented; a
// [timer.Timer] tells that.
func (l *Loop) ResetFromStart(id timer.ID, d time.Duration) bool {
	return l.timers.ResetFromStart(core.ID(id), d)
}

// ResetAt moves a timer to when. As with Reset, true does not mean that the old
// run was prevented; a [timer.Timer] tells that.
func (l *Loop) ResetAt(id timer.ID, when timer.Timestamp) bool {
	return l.timers.ResetAt(core.ID(id), core.Time(when))
}

// Len returns the number of pending timers.
func (l *Loop) Len() int { return l.timers.Len() }

// Deadline returns when a pending timer is next due, or false if id names none.
func (l *Loop) Deadline(id timer.ID) (timer.Timestamp, bool) {
	when, ok := l.timers.Deadline(core.ID(id))
	return timer.Timestamp(when), ok
}
