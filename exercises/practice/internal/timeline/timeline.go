// Package timeline runs a queue on a manual clock and alarm, and keeps a diary
// of its callbacks.
package timeline

import (
	"errors"
	"testing"
	"time"

	"example.com/timerlab/exercises/practice/internal/diary"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
)

// maxWakeUps turns an alarm that never stops ringing from a hang into a failure.
const maxWakeUps = 1000

// A Timeline is a clock, an alarm on it, and a diary that goes by that clock.
type Timeline struct {
	*diary.Diary
	Clock *clock.Manual
	Alarm *alarm.Manual
	t     *testing.T
}

// New returns a timeline at clock.Start.
func New(t *testing.T) *Timeline {
	c := clock.NewManual()
	return &Timeline{Diary: diary.New(t, c.Elapsed), Clock: c, Alarm: alarm.NewManual(c), t: t}
}

// Timer returns a timer that is due at a time counted from clock.Start. Its
// callback writes name in the diary and then calls each of then.
func (l *Timeline) Timer(name string, at, interval time.Duration, then ...func()) *timer.Timer {
	return timer.New(l.Func(name, then...), clock.Start.Add(at), interval)
}

// RunFor lets d pass, and returns how often the alarm rang.
func (l *Timeline) RunFor(d time.Duration, handleRead func() error) (wakeUps int) {
	l.t.Helper()
	check.OK(l.t, l.Alarm.RunFor(d, func() error {
		wakeUps++
		if wakeUps > maxWakeUps {
			return errors.New("the alarm never stops ringing: it is set again and again for a time that has come")
		}
		return handleRead()
	}))
	return wakeUps
}
