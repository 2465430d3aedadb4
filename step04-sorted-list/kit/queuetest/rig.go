// Package queuetest holds the rules that the queues of steps 04 to 06 must all
// keep, and a rig for testing them on a manual clock.
package queuetest

import (
	"fmt"
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
)

// Queue is what the queues have in common.
type Queue interface {
	Add(*timer.Timer) error
	HandleRead() error
	Len() int
}

// A Rig is a queue with a manual clock and alarm, and a log of its callbacks.
type Rig[Q Queue] struct {
	Queue Q
	Clock *clock.Manual
	Alarm *alarm.Manual
	t     *testing.T
	log   []string
}

// NewRig builds a rig around a new queue.
func NewRig[Q Queue](t *testing.T, newQueue func(clock.Clock, alarm.Alarm) Q) *Rig[Q] {
	c := clock.NewManual()
	a := alarm.NewManual(c)
	return &Rig[Q]{Queue: newQueue(c, a), Clock: c, Alarm: a, t: t}
}

// Add adds a timer that logs "name@time" and then calls each of then.
func (r *Rig[Q]) Add(name string, delay, interval time.Duration, then ...func()) *timer.Timer {
	t := timer.New(func() {
		r.log = append(r.log, fmt.Sprintf("%s@%v", name, r.Clock.Elapsed()))
		for _, f := range then {
			f()
		}
	}, r.Clock.Now().Add(delay), interval)
	check.OK(r.t, r.Queue.Add(t))
	return t
}

// Expect lets d pass, and fails the test unless the callbacks logged since the
// last Expect are want.
func (r *Rig[Q]) Expect(d time.Duration, want ...string) {
	r.t.Helper()
	check.OK(r.t, r.Alarm.RunFor(d, r.Queue.HandleRead))
	check.Equal(r.t, "callbacks", want, r.log)
	r.log = nil
}

// Sequences identifies timers in a form that can be compared.
func Sequences(timers ...*timer.Timer) []int64 {
	var s []int64
	for _, t := range timers {
		s = append(s, t.Sequence())
	}
	return s
}
