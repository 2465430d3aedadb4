// Package simulated is the library's Manager on its manual clock, for testing
// the projects.
package simulated

import (
	"time"

	"example.com/timerlab/final/timer"
)

// A Manager is a timer.Scheduler that counts the timers it is asked for.
type Manager struct {
	*timer.Manager
	Clock     *timer.ManualClock
	Scheduled int // calls of RunAt, RunAfter, RunEvery and RunTicks

	start timer.Timestamp
}

// New returns a manager with no timers. Its clock starts at an odd moment, so
// that no answer can rely on a round one.
func New() *Manager {
	c := timer.NewManualClock()
	c.Advance(1_234_567 * time.Nanosecond)
	return &Manager{Manager: timer.NewManager(timer.WithClock(c)), Clock: c, start: c.Now()}
}

// Elapsed returns the time since New.
func (m *Manager) Elapsed() time.Duration { return m.Now().Sub(m.start) }

// RunUntil runs each timer on time, until Elapsed is at.
func (m *Manager) RunUntil(at time.Duration) { m.Clock.AdvanceAndRun(at-m.Elapsed(), m.Manager) }

// StallUntil plays a late driver, which runs nothing until Elapsed is at.
func (m *Manager) StallUntil(at time.Duration) { m.Clock.Advance(at - m.Elapsed()) }

// RunAt counts the call and passes it on.
func (m *Manager) RunAt(when timer.Timestamp, fn func()) timer.ID {
	m.Scheduled++
	return m.Manager.RunAt(when, fn)
}

// RunAfter counts the call and passes it on.
func (m *Manager) RunAfter(d time.Duration, fn func()) timer.ID {
	m.Scheduled++
	return m.Manager.RunAfter(d, fn)
}

// RunEvery counts the call and passes it on.
func (m *Manager) RunEvery(d time.Duration, fn func()) timer.ID {
	m.Scheduled++
	return m.Manager.RunEvery(d, fn)
}

// RunTicks counts the call and passes it on.
func (m *Manager) RunTicks(d time.Duration, fn func(missed int) bool) timer.ID {
	m.Scheduled++
	return m.Manager.RunTicks(d, fn)
}
