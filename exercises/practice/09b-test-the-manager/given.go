// Package managertest checks how a timer manager treats its driver.
package managertest

import (
	"time"

	"example.com/timerlab/step01-timestamp/clock"
)

// A Manager is the part of step 09's manager that is under test. Its timers are
// all one-shots.
type Manager interface {
	AddTimer(period time.Duration, callback func()) Timer
	GetNextTimer() (time.Duration, bool)
	ListExpiredCallbacks() []func()
}

// A Timer is a handle on one of a manager's timers.
type Timer interface {
	Reset(period time.Duration, fromNow bool) bool
}

// NewManager makes an empty manager. Call it as often as you like.
type NewManager func(c clock.Clock, onTimerInsertAtFront func()) Manager
