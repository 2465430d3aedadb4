// Package alarm describes the one thing a timer queue needs from the kernel: to
// be woken at a given time. It also holds a stand-in that works on any system.
package alarm

import (
	"errors"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
)

// An Alarm holds one deadline, and rings from then until it is read or reset.
// It may ring too soon, so its owner must check the clock.
type Alarm interface {
	// Reset replaces the deadline. One in the past rings at once.
	Reset(when timestamp.Timestamp) error
	// Read stops the ringing. It does nothing to an alarm that is not ringing.
	Read() error
}

// The rest of this file arrives finished.

// ErrSpinning is RunFor's report of what would otherwise be an endless loop.
var ErrSpinning = errors.New("alarm: still ringing, and no time passes: was it read, and was all that is due taken?")

// maxRings is how often RunFor lets the alarm ring at one instant.
const maxRings = 10_000

// Manual is an Alarm on a manual clock, for one goroutine at a time.
type Manual struct {
	clock  *clock.Manual
	when   timestamp.Timestamp
	armed  bool
	resets int
}

// NewManual returns an alarm that is not armed.
func NewManual(c *clock.Manual) *Manual { return &Manual{clock: c} }

// Reset arms the alarm for when, and counts the call. It never fails.
func (m *Manual) Reset(when timestamp.Timestamp) error {
	m.when, m.armed = when, true
	m.resets++
	return nil
}

// Read disarms the alarm if the clock has reached its deadline. It never fails.
func (m *Manual) Read() error {
	if m.when <= m.clock.Now() {
		m.armed = false
	}
	return nil
}

// When returns the last deadline set, and whether the alarm is still armed.
func (m *Manual) When() (when timestamp.Timestamp, armed bool) { return m.when, m.armed }

// Resets returns the number of calls to Reset. On the real kernel each would be
// a system call.
func (m *Manual) Resets() int { return m.resets }

// RunFor plays the kernel's part while d passes. As long as the alarm is armed
// for the end of d or sooner, it advances the clock to that deadline and calls
// handleRead. Then it advances the clock to the end.
//
// It stops at handleRead's first error, or with ErrSpinning after maxRings rings
// in a row for which the clock did not have to move.
func (m *Manual) RunFor(d time.Duration, handleRead func() error) error {
	end := m.clock.Now().Add(d)
	for rings := 0; m.armed && m.when <= end; rings++ {
		if wait := m.when.Sub(m.clock.Now()); wait > 0 {
			m.clock.Advance(wait)
			rings = 0
		} else if rings == maxRings {
			return ErrSpinning
		}
		if err := handleRead(); err != nil {
			return err
		}
	}
	m.clock.Advance(end.Sub(m.clock.Now()))
	return nil
}
