package main

import (
	"context"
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

type runner = rules.Runner[timer.ID, timer.Timestamp]

func TestAManagerKeepsTheLessonsRulesForAWakeUp(t *testing.T) {
	rules.CheckWakeup(t, func(wakeup func()) subject {
		m := timer.NewManager(timer.WithWakeup(wakeup))
		return subject{Timers: m, Now: m.Now, Pass: func() { m.RunExpired() }, Sleep: m.Next}
	})
}

func TestARunningManagerKeepsTheLessonsRules(t *testing.T) {
	rules.CheckRun(t, func(t *testing.T) runner {
		m := timer.NewManager()
		ctx, quit := context.WithCancel(t.Context())
		run := func() error {
			if err := m.Run(ctx); !errors.Is(err, context.Canceled) {
				return err
			}
			return nil
		}
		return runner{Subject: subject{Timers: m, Now: m.Now}, Run: run, Quit: quit}
	})
}

func TestARunningLoopKeepsTheLessonsRules(t *testing.T) {
	rules.CheckRun(t, func(t *testing.T) runner {
		l, err := eventloop.New()
		if errors.Is(err, errors.ErrUnsupported) {
			t.Skip(err)
		}
		check.OK(t, err)
		check.Close(t, l)
		return runner{Subject: subject{Timers: l, Now: l.Now}, Run: func() error { return l.Run(t.Context()) }, Quit: l.Quit}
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
