//go:build linux

package timerfd

import (
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
)

const (
	// minWait keeps an overdue deadline from reaching the kernel as zero, which
	// disarms the timer, or as a negative number, which is an error.
	minWait = 100 * time.Microsecond
	// maxWait is a delay that any kernel can hold. A later deadline rings too
	// soon, and its owner, finding nothing due, sets it again.
	maxWait = 24 * time.Hour
)

// Alarm is the real alarm.Alarm: a timerfd on the monotonic clock.
type Alarm struct {
	clock clock.Clock
	timer *Timerfd
}

// NewAlarm returns a disarmed alarm for deadlines that are read from c.
func NewAlarm(c clock.Clock) (*Alarm, error) {
	t, err := Create(Monotonic)
	if err != nil {
		return nil, err
	}
	return &Alarm{clock: c, timer: t}, nil
}

// Reset arms the timerfd to expire once, howMuchTimeFromNow.
func (a *Alarm) Reset(when timestamp.Timestamp) error {
	_, err := a.timer.Set(Spec{Value: howMuchTimeFromNow(when, a.clock.Now())})
	return err
}

// howMuchTimeFromNow returns the time from now to when, but no less than
// minWait and no more than maxWait.
func howMuchTimeFromNow(when, now timestamp.Timestamp) time.Duration {
	return min(max(when.Sub(now), minWait), maxWait)
}

// Read reads the timerfd and drops the count. Until then the descriptor stays
// readable, and every poll returns at once.
func (a *Alarm) Read() error {
	_, err := a.timer.Read()
	return err
}

// The rest of this file arrives finished.

// FD returns the descriptor, for a poller to watch.
func (a *Alarm) FD() int { return a.timer.FD() }

// Close releases the descriptor.
func (a *Alarm) Close() error { return a.timer.Close() }
