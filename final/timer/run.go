package timer

import (
	"context"
	"errors"
	"math"
	"runtime"
	"time"
)

// Errors from [Manager.Run].
var (
	ErrRunning     = errors.New("timer: Run is already active")
	ErrManualClock = errors.New("timer: Run cannot wait for a ManualClock; use AdvanceAndRun")
)

// Run drives the Manager on the calling goroutine until ctx is done, and
// returns ctx's error. Pending timers stay, for a later Run.
//
// It sleeps with package time, so it is no more precise than that, and works
// under testing/synctest.
func (m *Manager) Run(ctx context.Context) error {
	if _, manual := m.clock.(*ManualClock); manual {
		return ErrManualClock
	}
	// Made here, not in NewManager, to belong to the caller's synctest bubble.
	wake := make(chan struct{}, 1)
	if !m.runWake.CompareAndSwap(nil, &wake) {
		return ErrRunning
	}
	defer m.runWake.Store(nil)
	alarm := time.NewTimer(math.MaxInt64)
	defer alarm.Stop()

	for ctx.Err() == nil {
		m.RunExpired()
		switch wait, ok := m.Next(); {
		case !ok:
			alarm.Stop()
		case wait == 0:
			if runtime.GOARCH == "wasm" {
				runtime.Gosched() // Nothing preempts there, so a busy timer would stop the program.
			}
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
	return ctx.Err()
}

func (m *Manager) wake() {
	if wake := m.runWake.Load(); wake != nil {
		select {
		case *wake <- struct{}{}:
		default:
		}
	}
	if m.wakeup != nil {
		m.wakeup()
	}
}
