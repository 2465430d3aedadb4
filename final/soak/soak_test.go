package main

import (
	"context"
	"io"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/timerlab/final/internal/work"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

var tiny = []string{"-ops", "20003", "-timers", "400"}

func try(ctx context.Context, open func() (timer.Runner, error), args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = run(ctx, args, &out, &errs, open)
	return status, out.String(), errs.String()
}

func matches(t *testing.T, pattern, text string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Fatalf("want a match for %q in:\n%s", pattern, text)
	}
}

func openManager() (timer.Runner, error) { return timer.NewManager(), nil }

func TestATinySoakPasses(t *testing.T) {
	for name, open := range map[string]func() (timer.Runner, error){"default": portable, "Manager": openManager} {
		t.Run(name, func(t *testing.T) {
			status, stdout, stderr := try(t.Context(), open, tiny...)
			check.Equal(t, "errors", "", stderr)
			check.Equal(t, "status", 0, status)
			matches(t, `100% +20003 +[1-9]\d{2,} .*\n(.*\n)+PASS`, stdout)
		})
	}
}

// faulty is a Manager whose every 50th RunAfter goes wrong.
type faulty struct {
	*timer.Manager
	calls atomic.Int32
	fault func(m *timer.Manager, d time.Duration, fn func()) timer.ID
}

func (f *faulty) RunAfter(d time.Duration, fn func()) timer.ID {
	if f.calls.Add(1)%50 == 0 {
		return f.fault(f.Manager, d, fn)
	}
	return f.Manager.RunAfter(d, fn)
}

func TestTheSoakCatchesEachKindOfFault(t *testing.T) {
	var hoard atomic.Pointer[link]
	for _, c := range []struct {
		name, says string
		fault      func(m *timer.Manager, d time.Duration, fn func()) timer.ID
	}{
		{"dropped", "lost", func(m *timer.Manager, d time.Duration, _ func()) timer.ID { return m.RunAfter(d, func() {}) }},
		{"stuck", "lost", func(m *timer.Manager, d time.Duration, fn func()) timer.ID { return m.RunAfter(d+time.Hour, fn) }},
		{"run twice", "doubled", func(m *timer.Manager, d time.Duration, fn func()) timer.ID {
			return m.RunAfter(d, func() { fn(); fn() })
		}},
		{"left behind", "doubled", func(m *timer.Manager, d time.Duration, fn func()) timer.ID {
			m.RunAfter(time.Hour, fn)
			return m.RunAfter(d, fn)
		}},
		{"early", "early", func(m *timer.Manager, _ time.Duration, fn func()) timer.ID { return m.RunAfter(0, fn) }},
		{"memory", "memory grew", func(m *timer.Manager, d time.Duration, fn func()) timer.ID {
			hoard.Store(&link{next: hoard.Load()})
			return m.RunAfter(d, fn)
		}},
		{"descriptors", "descriptors went", func(m *timer.Manager, d time.Duration, fn func()) timer.ID {
			if file, err := os.Open(os.DevNull); err == nil {
				check.Close(t, file)
			}
			return m.RunAfter(d, fn)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.name == "descriptors" && runtime.GOOS != "linux" {
				t.Skip("descriptors are counted only on Linux")
			}
			open := func() (timer.Runner, error) { return &faulty{Manager: timer.NewManager(), fault: c.fault}, nil }
			status, stdout, stderr := try(t.Context(), open, tiny...)
			matches(t, "^FAIL with seed 1: "+c.says, stderr)
			check.Equal(t, "status", 1, status)
			check.Equal(t, "it says PASS", false, strings.Contains(stdout, "PASS"))
		})
	}
}

// noTicks is a Manager that drops an IdleSet's ticks. No probe has so short an interval.
type noTicks struct{ *timer.Manager }

func (n noTicks) RunEvery(d time.Duration, fn func()) timer.ID {
	if d < minInterval {
		fn = func() {}
	}
	return n.Manager.RunEvery(d, fn)
}

func TestTheSoakCatchesAMemberThatNeverExpires(t *testing.T) {
	status, _, stderr := try(t.Context(), func() (timer.Runner, error) { return noTicks{timer.NewManager()}, nil }, append(tiny, "-patience", "2s")...)
	matches(t, "lost: a member of an IdleSet", stderr)
	check.Equal(t, "status", 1, status)
}

type link struct {
	next *link
	_    [1 << 17]byte
}

// deaf is a Manager that never runs its timers.
type deaf struct{ *timer.Manager }

func (deaf) Run(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestAHangOrAnInterruptIsNoPass(t *testing.T) {
	status, _, stderr := try(t.Context(), func() (timer.Runner, error) { return deaf{timer.NewManager()}, nil }, append(tiny, "-patience", "10ms")...)
	matches(t, "hang: a checkpoint's timer", stderr)
	check.Equal(t, "status after a hang", 1, status)

	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	status, _, _ = try(interrupted, portable, tiny...)
	check.Equal(t, "status after an interrupt", 1, status)
}

func TestBadUsageIsRefusedWithAReason(t *testing.T) {
	for args, says := range map[string]string{
		"-ops 0": "must be positive", "-goroutines -1": "must be positive", "-timers 3": "at least -goroutines",
		"-ops many": "invalid value", "1000": "unexpected argument",
	} {
		status, _, stderr := try(t.Context(), portable, strings.Fields(args)...)
		matches(t, says, stderr)
		check.Equal(t, "status for "+args, 2, status)
	}
}

func TestTheSoakCatchesABacklogOnEitherDriver(t *testing.T) {
	for says, isFaulty := range map[string]func(timer.Scheduler) bool{
		"with a fixed rate": func(timer.Scheduler) bool { return true },
		"on a saturated Loop": func(s timer.Scheduler) bool {
			_, isManager := s.(*timer.Manager)
			return !isManager
		},
	} {
		if says == "on a saturated Loop" && runtime.GOOS != "linux" {
			continue
		}
		sluggish := func(s timer.Scheduler, timeout time.Duration, fn func(timer.Timestamp)) func() {
			if !isFaulty(s) {
				return work.Kinds["timers"](s, timeout, fn)
			}
			return work.Kinds["timers"](s, timeout+time.Minute, func(due timer.Timestamp) { fn(due.Add(-time.Minute)) })
		}
		c := config{ops: opsPerItem * eventsPerTurn * (mostTurnsBehind + 2)}
		check.Error(t, says, keepUp(t.Context(), c, map[string]work.Kind{"work": sluggish}, portable, io.Discard))
	}
}
