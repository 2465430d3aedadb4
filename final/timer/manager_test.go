package timer_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func is(t *testing.T, want, got error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got error %v, want %v", got, want)
	}
}

// Guarantee 8.
func TestManagerNextIsNeverNegative(t *testing.T) {
	m, _ := manual(t)
	m.RunAfter(-day, nothing)
	wait, ok := m.Next()
	check.Equal(t, "Next reports a timer", true, ok)
	check.Equal(t, "the wait", 0, wait)
}

// Guarantee 3.
func TestAppendExpiredStartsCallbacksInOrderAndRunsNone(t *testing.T) {
	m, r := manual(t)
	second := m.RunAfter(2*ms, r.note("second"))
	repeater := m.RunEvery(ms, r.note("first"))
	m.RunAfter(day, r.note("not due"))
	r.clock.Advance(2 * ms)
	jobs := m.AppendExpired([]func(){r.note("there already")})
	r.ran()
	check.Equal(t, "jobs from a second call", 0, len(m.AppendExpired(nil)))
	check.Equal(t, "Cancel of the one-shot and the repeater", []bool{false, true}, []bool{m.Cancel(second), m.Cancel(repeater)})
	for _, job := range jobs {
		job()
	}
	r.ran("there already", "first", "second")
	r.refuses("the spent ID", second)
}

// Guarantees 4 and 9.
func TestAHandedOverCallbackCanMoveStopOrPanic(t *testing.T) {
	m, r := manual(t)
	var mover timer.ID
	mover = m.RunAfter(ms, func() { m.Reset(mover, ms) })
	stopper := m.RunTicks(ms, func(int) bool { return false })
	panicker := m.RunAfter(ms, boom)
	r.clock.Advance(ms)
	jobs := m.AppendExpired(nil)
	check.Panics(t, "boom", jobs[2])
	jobs[1]()
	jobs[0]()
	r.refuses("the ID that stopped", stopper)
	r.refuses("the ID that panicked", panicker)
	check.Equal(t, "Cancel of the timer that moved", true, m.Cancel(mover))
}

// Guarantee 14.
func TestWorkersCanRunCallbacksWhileTheDriverCarriesOn(t *testing.T) {
	m, r := manual(t)
	const chains, links = 50, 20
	var runs atomic.Int32
	var link func(left int) func()
	link = func(left int) func() {
		return func() {
			runs.Add(1)
			if left > 1 {
				m.RunAfter(0, link(left-1))
			}
		}
	}
	for range chains {
		m.RunAfter(0, link(links))
	}
	for range links {
		var workers sync.WaitGroup
		for range 2 { // The second call overlaps the first's workers.
			for _, job := range m.AppendExpired(nil) {
				workers.Go(job)
			}
		}
		workers.Wait()
	}
	check.Equal(t, "runs", chains*links, runs.Load())
	check.Equal(t, "Len", 0, r.Len())
}

func TestRunRefusesAManualClockAndASecondRun(t *testing.T) {
	onManualClock, _ := manual(t)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	is(t, timer.ErrManualClock, onManualClock.Run(ended))

	m := timer.NewManager()
	var nested error
	m.RunAfter(0, func() { nested = m.Run(ended) })
	runningRig(t, m).pass()
	is(t, timer.ErrRunning, nested)
}

// Guarantee 10.
func TestRunEndsWithItsContextAndKeepsTheTimers(t *testing.T) {
	m := timer.NewManager() // Made outside the bubble, as a package's own would be.
	synctest.Test(t, func(t *testing.T) {
		r := runningRig(t, m)
		m.RunAfter(time.Hour, r.note("kept"))
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		is(t, context.DeadlineExceeded, m.Run(ctx))
		r.ran()
		r.runFor(time.Hour)
		r.ran("kept")
	})
}

// countingClock shows how often a driver wakes, since it must then ask the time.
type countingClock struct{ reads atomic.Int32 }

func (c *countingClock) Now() timer.Timestamp {
	c.reads.Add(1)
	return timer.Now()
}

// Guarantee 8.
func TestAnIdleManagerSleepsUntilItIsWoken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var clock countingClock
		wakeups := 0
		r := runningRig(t, timer.NewManager(timer.WithClock(&clock), timer.WithWakeup(func() { wakeups++ })))
		r.background()
		for range 2 { // first with no timer, and then with a distant one
			synctest.Wait()
			clock.reads.Store(0)
			time.Sleep(day)
			check.Equal(t, "clock reads in an idle day", 0, clock.reads.Load())
			r.RunAfter(3*day, nothing)
		}
		start := time.Now()
		r.await(ms)
		check.Equal(t, "the wait", ms, time.Since(start))
		check.Equal(t, "calls of the user's wake-up", 2, wakeups)
	})
}

func TestResetAtReadsNoClockForATimerThatIsNotTheFirst(t *testing.T) {
	var clock countingClock
	m := timer.NewManager(timer.WithClock(&clock))
	id := m.RunAfter(day, nothing)
	m.RunAfter(0, nothing)
	clock.reads.Store(0)
	check.Equal(t, "ResetAt", true, m.ResetAt(id, timer.Now()))
	check.Equal(t, "clock reads", 0, clock.reads.Load())
}

// Guarantee 4.
func TestAHandedOverOneShotOutlivesItsEarlierRun(t *testing.T) {
	m, r := manual(t)
	var id timer.ID
	var second []func()
	id = m.RunAfter(0, func() {
		r.note(fmt.Sprint("Reset ", m.Reset(id, 0)))()
		if second == nil {
			second = m.AppendExpired(nil) // Claimed before this run returns.
		}
	})
	m.AppendExpired(nil)[0]()
	second[0]()
	r.ran("Reset true", "Reset true")
	check.Equal(t, "Len", 1, m.Len())
}

// Guarantee 10.
func TestARunnerStopsWithinItsBudgetAndKeepsTheRest(t *testing.T) {
	each(t, realTime, func(t *testing.T, r *rig) {
		const crowd = 5000
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		when, ran := r.Now(), 0
		r.RunAt(when, cancel)
		for i := range crowd {
			r.RunAt(when, func() {
				ran++
				if ran != i+1 {
					t.Fatalf("timer %d was run number %d", i+1, ran)
				}
			})
		}
		is(t, context.Canceled, r.runner.Run(ctx))
		check.Equal(t, "more than 256 ran", false, ran > 256)
		r.pass()
		check.Equal(t, "runs, after another Run", crowd, ran)
	})
}

// Guarantee 2.
func TestRunExpiredAfterAStoppedRunRunsAllThatIsDue(t *testing.T) {
	m := timer.NewManager()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for range 1000 {
		m.RunAfter(0, cancel)
	}
	is(t, context.Canceled, m.Run(ctx))
	m.RunAfter(0, nothing)
	check.Equal(t, "RunExpired", m.Len(), m.RunExpired())
}

// Guarantee 10.
func TestTheFirstCloseWakesADriverOfYourOwn(t *testing.T) {
	calls := 0
	m := timer.NewManager(timer.WithWakeup(func() { calls++ }))
	m.RunAfter(day, nothing) // The driver may be on its way back to sleep from this wake-up.
	check.OK(t, errors.Join(m.Close(), m.Close()))
	check.Equal(t, "wake-ups", 2, calls)
}

// Guarantee 6.
func TestAZeroManagerPanicsAtTheCall(t *testing.T) {
	var m timer.Manager
	check.Panics(t, "NewManager", func() { m.RunAfter(ms, nothing) })
	check.Panics(t, "NewManager", func() { _ = m.Run(t.Context()) })
	check.Equal(t, "Len", 0, m.Len())
}

// Guarantee 7.
func TestRunWakesAheadOfACrowdAndNotOfALoneTimer(t *testing.T) {
	for timers, wantEarly := range map[int]bool{1: false, 10_000: true} {
		synctest.Test(t, func(t *testing.T) {
			var clock countingClock
			r := runningRig(t, timer.NewManager(timer.WithClock(&clock)))
			r.background()
			for range timers {
				r.RunAfter(time.Minute, nothing)
			}
			synctest.Wait()
			clock.reads.Store(0)
			time.Sleep(time.Minute - 10*ms)
			check.Equal(t, fmt.Sprint("Run woke ahead of ", timers), wantEarly, clock.reads.Load() > 0)
		})
	}
}
