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
	known timestamp.Timestamp // what inner is surely set for, or Invalid
}

// New returns an alarm that rings by way of inner.
func New(inner alarm.Alarm, slack time.Duration) *Alarm {
	return &Alarm{inner: inner, slack: slack}
}

// Reset makes the alarm ring at the first multiple of the slack that is not
// before when.
func (a *Alarm) Reset(when timestamp.Timestamp) error {
	if past := int64(when) % a.slack.Microseconds(); past > 0 {
		when = when.Add(a.slack - time.Duration(past)*time.Microsecond)
	}
	if when == a.known {
		return nil
	}
	if err := a.inner.Reset(when); err != nil {
		a.known = timestamp.Invalid
		return err
	}
	a.known = when
	return nil
}

// Read stops the ringing.
func (a *Alarm) Read() error {
	a.known = timestamp.Invalid
	return a.inner.Read()
}
