package timer_test

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// refusesThisClock checks every way of giving s a deadline. id is one of its timers.
func refusesThisClock(t *testing.T, s timer.Scheduler, id timer.ID, reusable *timer.Timer) {
	t.Helper()
	before := s.Len()
	for _, call := range []func(){
		func() { s.RunAfter(day, nothing) },
		func() { s.RunAt(timer.Now().Add(day), nothing) },
		func() { s.RunEvery(day, nothing) },
		func() { s.Refresh(id) },
		func() { s.Reset(id, day) },
		func() { s.ResetAt(id, timer.Now().Add(day)) },
		func() { reusable.Reset(2 * day) },
		func() { timer.NewIdleSet(s, day, func(int) {}).Add(0) },
		func() { timer.NewCalendar(s, time.Now).RunAt(time.Now().Add(day), nothing) },
	} {
		check.Panics(t, "mixed clocks", call)
	}
	check.Equal(t, "timers", before, s.Len())
}

// Guarantee 17.
func TestABubbleCannotUseADriverOutsideIt(t *testing.T) {
	each(t, realTime, func(t *testing.T, r *rig) {
		r.background()
		r.await(0)
		reusable := timer.NewTimer(r, nothing)
		synctest.Test(t, func(t *testing.T) { refusesThisClock(t, r, timer.ID{}, reusable) })
		id := r.RunAfter(time.Hour, nothing)
		reusable.Reset(time.Hour)
		synctest.Test(t, func(t *testing.T) {
			refusesThisClock(t, r, id, reusable)
			check.Panics(t, "mixed clocks", func() { _ = r.runner.Run(t.Context()) })
		})
		r.await(0)
	})
}

// Guarantee 17.
func TestTimersFromABubbleCannotBeMixedWithOthers(t *testing.T) {
	m := timer.NewManager()
	reusable := timer.NewTimer(m, nothing)
	var id timer.ID
	synctest.Test(t, func(*testing.T) {
		id = m.RunAfter(day, func() { t.Error("it ran early") })
		reusable.Reset(day)
	})
	refusesThisClock(t, m, id, reusable)
	check.Panics(t, "mixed clocks", func() { m.RunExpired() })
	check.Panics(t, "mixed clocks", func() { _ = m.Run(t.Context()) })
}

// A package keeps its Manager in a variable, and some of its tests use synctest.
//
// Guarantee 17.
func TestAManagerThatDrivesItselfServesOneTestAfterAnother(t *testing.T) {
	m := timer.NewManager(timer.WithAutoRun())
	wait := func(t *testing.T, d time.Duration) {
		fired, start := make(chan time.Duration, 1), time.Now()
		m.RunAfter(d, func() { fired <- time.Since(start) })
		check.NotEarly(t, "the timer", d, check.Receive(t, "the timer", fired))
	}
	for range 2 {
		m.Cancel(m.RunAfter(time.Hour, nothing)) // Each leaves its alarm set.
		for _, d := range []time.Duration{2 * time.Second, 3 * time.Second} {
			synctest.Test(t, func(t *testing.T) {
				wait(t, d)
				synctest.Wait()
				m.Cancel(m.RunAfter(ms, nothing))
			})
		}
	}
	wait(t, ms)
	check.OK(t, m.Close())
}

// Guarantees 6 and 17.
func TestTheLargestDelayIsNeverInABubbleToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, q := timer.NewManager(), timer.NewQueue()
		id := m.RunAfter(forever, nothing)
		q.Add(timer.Now().Add(forever), 0, nothing)
		when, _ := m.Deadline(id)
		_, managerHasNext := m.Next()
		_, queueHasNext := q.Next()
		check.Equal(t, "the deadline", "never", when.String())
		check.Equal(t, "Next reports a timer", false, managerHasNext || queueHasNext)
		m.ResetFromStart(id, time.Second)
		wait, _ := m.Next()
		check.Equal(t, "the wait, after ResetFromStart", time.Second, wait)
	})
}

// Guarantee 17.
func TestInABubbleThereIsNoLoopAndNewPortableGivesAManager(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := eventloop.New()
		is(t, errors.ErrUnsupported, err)
		runner, err := eventloop.NewPortable()
		check.OK(t, err)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		start := time.Now()
		runner.RunAfter(day, stop)
		is(t, context.Canceled, runner.Run(ctx))
		check.Equal(t, "the wait", day, time.Since(start))
	})
}

// Guarantee 17.
func TestEachBubbleIsAClockOfItsOwn(t *testing.T) {
	m := timer.NewManager(timer.WithAutoRun())
	reusable := timer.NewTimer(m, nothing)
	var id timer.ID
	synctest.Test(t, func(*testing.T) { id = m.RunAfter(day, func() { t.Error("it ran in another bubble") }) })
	synctest.Test(t, func(t *testing.T) {
		refusesThisClock(t, m, id, reusable)
		time.Sleep(2 * day)
	})
}

// The last callback on the real clock has signalled its test, and has yet to return.
//
// Guarantee 17.
func TestABubbleWaitsForTheLastCallbackOutsideIt(t *testing.T) {
	m := timer.NewManager(timer.WithAutoRun())
	var inBubble atomic.Bool
	signalled := make(chan struct{})
	m.RunAfter(0, func() {
		close(signalled)
		for !inBubble.Load() {
			runtime.Gosched()
		}
		time.Sleep(5 * ms)
	})
	check.Receive(t, "the callback", signalled)
	synctest.Test(t, func(t *testing.T) {
		inBubble.Store(true)
		fired := make(chan struct{})
		m.RunAfter(time.Second, func() { close(fired) })
		check.Receive(t, "the timer", fired)
	})
}
