package main

import (
	"errors"
	"testing"
	"time"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/rules"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// The library keeps the rules that lessons 10 to 12 are held to, by the same tests.

type subject = rules.Subject[timer.ID, timer.Timestamp]

func TestAQueueKeepsTheLessonsRules(t *testing.T) {
	rules.Check(t, func(*testing.T) subject {
		q := timer.NewQueue()
		sleep := func() (time.Duration, bool) {
			next, ok := q.Next()
			return max(next.Sub(timer.Now()), 0), ok
		}
		pass := func() { q.RunExpired(timer.Now()) }
		return subject{Timers: clockless{q}, Now: timer.Now, Pass: pass, Sleep: sleep, Clockless: true}
	})
}

func TestAManagerKeepsTheLessonsRules(t *testing.T) {
	rules.Check(t, func(*testing.T) subject {
		m := timer.NewManager()
		return subject{Timers: m, Now: m.Now, Pass: func() { m.RunExpired() }, Sleep: m.Next}
	})
}

func TestALoopKeepsTheLessonsRules(t *testing.T) {
	rules.Check(t, func(t *testing.T) subject {
		// A Loop that spins takes no slack, so it is due to run a timer at the very deadline.
		l, err := eventloop.New(eventloop.WithSpin(time.Nanosecond))
		if errors.Is(err, errors.ErrUnsupported) {
			t.Skip(err)
		}
		check.OK(t, err)
		check.Close(t, l)
		oneTurn := func() {
			l.QueueInLoop(l.Quit)
			check.OK(t, l.Run(t.Context()))
		}
		return subject{Timers: l, Now: l.Now, Pass: oneTurn, Pauses: true}
	})
}

// clockless gives a Queue's Add the names that a Scheduler has for it.
type clockless struct{ *timer.Queue }

func (q clockless) RunAt(when timer.Timestamp, fn func()) timer.ID { return q.Add(when, 0, fn) }

func (q clockless) RunAfter(d time.Duration, fn func()) timer.ID {
	return q.Add(timer.Now().Add(d), 0, fn)
}

func (q clockless) RunEvery(d time.Duration, fn func()) timer.ID {
	return q.Add(timer.Now().Add(d), d, fn)
}

func (clockless) Refresh(timer.ID) bool { panic("a Queue has no Refresh") }

func (clockless) Reset(timer.ID, time.Duration) bool { panic("a Queue has no Reset") }
