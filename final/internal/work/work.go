// Package work lets the tests and the soak try one load on timers, Timers, an
// IdleSet and a Calendar alike.
package work

import (
	"time"

	"example.com/timerlab/final/timer"
)

// Kind returns a function that makes one piece of work due after timeout.
// Each piece calls fn, with the time at which it was due.
type Kind func(s timer.Scheduler, timeout time.Duration, fn func(due timer.Timestamp)) (add func())

// Kinds has every way to have a Scheduler call back.
var Kinds = map[string]Kind{
	"timers": func(s timer.Scheduler, timeout time.Duration, fn func(timer.Timestamp)) func() {
		return func() {
			due := s.Now().Add(timeout)
			s.RunAt(due, func() { fn(due) })
		}
	},
	"Timers that were put off": func(s timer.Scheduler, timeout time.Duration, fn func(timer.Timestamp)) func() {
		return func() {
			due := s.Now().Add(timeout)
			reusable := timer.NewTimer(s, func() { fn(due) })
			reusable.Reset(timeout - 1)
			reusable.Reset(timeout)
		}
	},
	"IdleSet": func(s timer.Scheduler, timeout time.Duration, fn func(timer.Timestamp)) func() {
		set := timer.NewIdleSet(s, timeout, fn)
		return func() { set.Add(s.Now().Add(timeout)) }
	},
	"Calendar": func(s timer.Scheduler, timeout time.Duration, fn func(timer.Timestamp)) func() {
		start := s.Now()
		today := time.Date(2030, 6, 1, 12, 0, 0, 0, time.UTC)
		calendar := timer.NewCalendar(s, func() time.Time { return today.Add(s.Now().Sub(start)) })
		return func() {
			due := s.Now().Add(timeout)
			calendar.RunAt(today.Add(due.Sub(start)), func() { fn(due) })
		}
	},
}
