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
	ErrClosed      = errors.New("timer: already closed")
	ErrManualClock = errors.New("timer: Run cannot wait for a ManualClock; use AdvanceAndRun")
)

// Run drives the Manager on the calling goroutine until ctx is done, and
// returns ctx's error; pending timers then stay, for a later Run. It returns nil
// if Close stops it, and [ErrClosed] if Close came first.
//
// It sleeps with package time, so it is no more precise than that, and works
// under testing/synctest.
func (m *Manager) Run(ctx context.Context) error {
	if _, manual := m.clock.(*ManualClock); manual {
		return ErrManualClock
	}
	if m.closed.Load() {
		return ErrClosed
	}
	// Made here, not in NewManager, to belong to the caller's synctest bubble.
	wake := make(chan struct{}, 1)
	if !m.runWake.CompareAndSwap(nil, &wake) {
		return ErrRunning
	}
	defer m.runWake.Store(nil)
	alarm := time.NewTimer(math.MaxInt64)
	defer alarm.Stop()

	for !m.closed.Load() {
		if err := ctx.Err(); err != nil {
			return err
		}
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
	return nil
}

// Close drops the pending timers, ends an active Run without waiting for it, and
// makes scheduling return the zero ID. It may be called from anywhere, more than
// once, and returns nil. A Manager holds nothing that needs closing.
func (m *Manager) Close() error {
	m.timers.Close()
	m.closed.Store(true)
	m.wakeRun()
	return nil
}

func (m *Manager) wake() {
	m.wakeRun()
	if m.wakeup != nil {
		m.wakeup()
	}
}

func (m *Manager) wakeRun() {
	if wake := m.runWake.Load(); wake != nil {
		select {
		case *wake <- struct{}{}:
		default:
		}
	}
}
