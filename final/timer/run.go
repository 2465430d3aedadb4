package timer

import (
	"context"
	"errors"
	"math"
	"runtime"
	"time"
)

// Errors from [Manager.Run]. A Loop returns the first two as well, so they name
// no package.
var (
	ErrRunning     = errors.New("Run is already active")
	ErrClosed      = errors.New("use of a closed Manager or Loop")
	ErrManualClock = errors.New("timer: Run cannot wait for a ManualClock; use AdvanceAndRun")
)

// Run drives the Manager on the calling goroutine until ctx is done, and
// returns ctx's error; pending timers then stay, for a later Run. It returns nil
// if Close stops it, and [ErrClosed] if Close came first.
//
// It sleeps with package time, so it is no more precise than that, and works
// under testing/synctest.
func (m *Manager) Run(ctx context.Context) error {
	if m.onManualClock() {
		return ErrManualClock
	}
	m.timers.MustBeMade()
	if m.timers.Closed() {
		return ErrClosed
	}
	if m.auto != nil {
		return ErrRunning
	}
	m.Now() // On the wrong side of a synctest bubble this panics, before anything has changed.
	// Made here, not in NewManager, to belong to the caller's synctest bubble.
	wake := make(chan struct{}, 1)
	if !m.runWake.CompareAndSwap(nil, &wake) {
		return ErrRunning
	}
	defer m.runWake.Store(nil)
	m.timers.Attend()
	defer m.timers.Leave()
	alarm := time.NewTimer(math.MaxInt64)
	defer alarm.Stop()

	for !m.timers.Closed() {
		if err := ctx.Err(); err != nil {
			return err
		}
		wait, ok := m.step()
		switch {
		case !ok:
			alarm.Stop()
		case wait == 0:
			continue
		default:
			alarm.Reset(wait)
		}
		select {
		case <-alarm.C:
		case <-wake:
		case <-ctx.Done():
		}
	}
	return nil
}

// step does a piece of the work that is due, and then returns 0. If there is
// none it returns how long the driver may sleep, or false for ever.
func (m *Manager) step() (wait time.Duration, ok bool) {
	now := m.timers.Now()
	plan := m.timers.Plan()
	if now.Before(plan) {
		return plan.Sub(now), !plan.IsNever()
	}
	m.timers.Step(now)
	if runtime.GOARCH == "wasm" {
		runtime.Gosched() // Nothing preempts there, so a busy timer would stop the program.
	}
	return 0, true
}

// Close drops the pending timers, wakes the driver, ends an active Run without
// waiting for it, and makes scheduling return the zero ID. It may be called from
// anywhere, more than once, and returns nil. A Manager need not be closed.
//
// The first Cancel of a dropped timer reports true, since it never ran.
func (m *Manager) Close() error {
	if m.timers.Close() {
		m.wake()
	}
	return nil
}

func (m *Manager) wake() {
	if wake := m.runWake.Load(); wake != nil {
		select {
		case *wake <- struct{}{}:
		default:
		}
	}
	if m.auto != nil {
		m.auto.wake()
	}
	if m.wakeup != nil {
		m.wakeup()
	}
}
