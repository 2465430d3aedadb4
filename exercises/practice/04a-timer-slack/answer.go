// Package slack trades a little lateness for fewer wake-ups.
package slack

import (
	"time"

	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step03-timerfd/alarm"
)

// An Alarm is an alarm.Alarm that rings only on multiples of its slack.
type Alarm struct {
	inner alarm.Alarm
	slack time.Duration
}

// New returns an alarm that rings by way of inner.
func New(inner alarm.Alarm, slack time.Duration) *Alarm {
	return &Alarm{inner: inner, slack: slack}
}

// Reset makes the alarm ring at the first multiple of the slack that is not
// before when.
func (a *Alarm) Reset(when timestamp.Timestamp) error {
	// TODO: round when up, and set a.inner unless that would change nothing.
	return nil
}

// Read stops the ringing.
func (a *Alarm) Read() error {
	// TODO: read a.inner.
	return nil
}
