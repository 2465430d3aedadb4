package timer

import (
	"sync/atomic"
	"time"

	"example.com/timerlab/final/internal/core"
)

// Manager is a [Scheduler] that drives itself, if it is made [WithAutoRun]. If not
// you drive it: with [Manager.Run], or from a loop of your own with [Manager.Next],
// [Manager.RunExpired] and [WithWakeup]. Only one goroutine may drive it at a
// time. Make one with [NewManager].
//
// Under testing/synctest it goes by the bubble's clock. While it has timers or an
// active Run, it cannot go into or out of a bubble, and trying that panics.
type Manager struct {
	clock  Clock    // nil for the real clock; fixed by NewManager
	wakeup func()   // may be nil; fixed by NewManager
	auto   *autoRun // nil unless it drives itself; fixed by NewManager

	runWake atomic.Pointer[chan struct{}] // wakes Run; nil unless Run is active
	timers  core.Scheduler
}

var _ Runner = (*Manager)(nil)

// Option configures a Manager.
type Option func(*Manager)

// WithClock makes the Manager read c in place of the monotonic clock.
func WithClock(c Clock) Option { return func(m *Manager) { m.clock = c } }

// WithWakeup has fn called when a timer is added or moved ahead of what Next
// last reported, so that a sleeping driver can call Next again: at most once
// between two calls of Next. The first Close calls it too. It is called on the
// caller's goroutine, with no lock held. It must not block, and its signal must
// keep until the driver sleeps, as a send to a buffered channel does.
func WithWakeup(fn func()) Option { return func(m *Manager) { m.wakeup = fn } }

// NewManager returns a Manager with no timers. It starts no goroutine.
func NewManager(options ...Option) *Manager {
	m := new(Manager)
	for _, option := range options {
		option(m)
	}
	if m.auto != nil && m.onManualClock() {
		panic("timer: WithAutoRun cannot wait for a ManualClock; leave it out, and use AdvanceAndRun")
	}
	config := core.Config{Wakeup: m.wake}
	if m.auto != nil {
		config.Retire = m.auto.retire
	}
	if m.clock != nil {
		config.Clock = func() core.Time { return core.Time(m.clock.Now()) }
	}
	m.timers.Init(config)
	return m
}

func (m *Manager) onManualClock() bool {
	_, manual := m.clock.(*ManualClock)
	return manual
}

// Next returns how long the driver may sleep, which is never negative, or false
// if no timer will ever be due. As with [Queue.Next], it can be too short but
// never too long. Call it before every sleep: it is what re-arms the wake-up.
func (m *Manager) Next() (time.Duration, bool) {
	next, ok := reachable(m.timers.Next())
	if !ok {
		return 0, false
	}
	return max(next.Sub(m.Now()), 0), true
}

// RunExpired runs the timers that are due, with no lock held, and returns how
// many ran. Before it returns, IdleSets and Calendars also finish all that was due
// when it began. It panics if another pass is under way, as it is in a callback.
func (m *Manager) RunExpired() int {
	m.mustNotDriveItself()
	return m.timers.RunExpired()
}

// AppendExpired is RunExpired for callers with workers of their own. It appends
// the due callbacks to dst, in order, and runs none.
//
// They count as started, so Cancel cannot call them back. Their order, overlap
// and panics are yours to handle. Call each one once: a one-shot keeps its ID,
// and its memory, until its callback returns.
func (m *Manager) AppendExpired(dst []func()) []func() {
	m.mustNotDriveItself()
	return m.timers.AppendExpired(dst)
}

// Now reads the Manager's clock.
func (m *Manager) Now() Timestamp { return Timestamp(m.timers.Now()) }

// RunAt runs fn once, at when.
func (m *Manager) RunAt(when Timestamp, fn func()) ID {
	return ID(m.timers.RunAt(core.Time(when), fn))
}

// RunAfter runs fn once, after d.
func (m *Manager) RunAfter(d time.Duration, fn func()) ID { return ID(m.timers.RunAfter(d, fn)) }

// RunEvery runs fn every d, without drift.
func (m *Manager) RunEvery(d time.Duration, fn func()) ID { return ID(m.timers.RunEvery(d, fn)) }

// RunTicks runs fn every d, with the number of ticks missed, until it returns false.
func (m *Manager) RunTicks(d time.Duration, fn func(missed int) (again bool)) ID {
	return ID(m.timers.RunTicks(d, fn))
}

// Cancel removes a pending timer, and reports whether there was one.
func (m *Manager) Cancel(id ID) bool { return m.timers.Cancel(core.ID(id)) }

// Refresh gives a pending timer its delay or interval again, from now.
func (m *Manager) Refresh(id ID) bool { return m.timers.Refresh(core.ID(id)) }

// Reset gives a timer a new delay or interval, from now. It also reports true for
// a one-shot whose callback has started, which then runs again. To learn whether
// the old run was prevented, use a [Timer].
func (m *Manager) Reset(id ID, d time.Duration) bool { return m.timers.Reset(core.ID(id), d) }

// ResetFromStart gives a timer a new delay or interval, from where the old one
// began. As with Reset, true does not mean that the old run was prevented; a
// [Timer] tells that.
func (m *Manager) ResetFromStart(id ID, d time.Duration) bool {
	return m.timers.ResetFromStart(core.ID(id), d)
}

// ResetAt moves a timer to when. As with Reset, true does not mean that the old
// run was prevented; a [Timer] tells that.
func (m *Manager) ResetAt(id ID, when Timestamp) bool {
	return m.timers.ResetAt(core.ID(id), core.Time(when))
}

// Len returns the number of pending timers.
func (m *Manager) Len() int { return m.timers.Len() }

// Deadline returns when a pending timer is next due, or false if id names none.
func (m *Manager) Deadline(id ID) (Timestamp, bool) {
	when, ok := m.timers.Deadline(core.ID(id))
	return Timestamp(when), ok
}

// Stats reports what the Manager is doing. It does not wait for a callback, so
// a watchdog can call it while the driver is stuck.
func (m *Manager) Stats() Stats { return Stats(m.timers.Stats()) }
