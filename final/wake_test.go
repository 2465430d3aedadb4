package main

import (
	"context"
	"errors"
	"testing"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/rules"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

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
