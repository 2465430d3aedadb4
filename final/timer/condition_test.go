package timer_test

import (
	"context"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// eventually collects garbage until done reports true.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(patience); !done(); time.Sleep(ms) {
		if time.Now().After(giveUp) {
			t.Fatalf("gave up waiting for %s", what)
		}
		runtime.GC()
	}
}

func TestAWeakTimerHandsOverALiveObject(t *testing.T) {
	each(t, scheduler, func(t *testing.T, r *rig) {
		p := new(payload)
		timer.RunAfterWeak(r, 0, p, func(p *payload) { p[0]++ })
		timer.RunEveryWeak(r, ms/4, p, func(p *payload) { p[1] = min(p[1]+1, 2) })
		runtime.GC()
		r.runFor(ms)
		r.runFor(ms)
		check.Equal(t, "runs of the one-shot, and of the repeater up to two", []byte{1, 2}, p[:2])
	})
}

func TestAWeakTimerKeepsNothingAliveAndRemovesItself(t *testing.T) {
	each(t, scheduler, func(t *testing.T, r *rig) {
		timer.RunAfterWeak(r, 0, new(payload), func(*payload) { r.note("one-shot")() })
		timer.RunEveryWeak(r, ms/4, new(payload), func(*payload) { r.note("repeater")() })
		runtime.GC()
		r.runFor(ms)
		r.ran()
		check.Equal(t, "Len", 0, r.Len())
	})
}

func TestAContextTimerRunsOnlyWhileItsContextLives(t *testing.T) {
	each(t, scheduler, func(t *testing.T, r *rig) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		timer.RunAfterContext(ctx, r, 0, r.note("before"))
		timer.RunAfterContext(context.Background(), r, 0, cancel)
		timer.RunAfterContext(ctx, r, 0, r.note("same batch"))
		timer.RunEveryContext(ctx, r, 1, r.note("repeater"))
		r.runFor(ms)
		timer.RunAfterContext(ctx, r, 0, r.note("already done"))
		r.pass()
		r.ran("before")
	})
}

func TestAContextRepeaterRepeats(t *testing.T) {
	each(t, scheduler|simulated, func(t *testing.T, r *rig) {
		timer.RunEveryContext(t.Context(), r, ms, r.note("tick"))
		r.runFor(3*ms + 1)
		r.ran("tick", "tick", "tick")
	})
}

func TestEndingAContextRemovesItsTimersAtOnce(t *testing.T) {
	each(t, realTime, func(t *testing.T, r *rig) {
		ctx, cancel := context.WithCancel(t.Context())
		timer.RunAfterContext(ctx, r, day, nothing)
		timer.RunEveryContext(ctx, r, day, nothing)
		runtime.GC() // A collection must not undo the tie.
		r.runFor(ms)
		check.Equal(t, "Len", 2, r.Len())
		cancel()
		eventually(t, "the timers to go", func() bool { return r.Len() == 0 })
	})
}

// countingContext never ends, and counts the functions that are waiting for it to.
type countingContext struct {
	context.Context
	done    chan struct{}
	waiting atomic.Int32
}

func (c *countingContext) Done() <-chan struct{} { return c.done }

// AfterFunc is what context.AfterFunc calls, on a context that has it.
func (c *countingContext) AfterFunc(func()) (stop func() bool) {
	c.waiting.Add(1)
	return func() bool { return c.waiting.Add(-1) >= 0 }
}

func TestALongLivedContextForgetsTimersThatHaveEnded(t *testing.T) {
	each(t, realTime, func(t *testing.T, r *rig) {
		ctx := &countingContext{Context: context.Background(), done: make(chan struct{})}
		timer.RunAfterContext(ctx, r, day, nothing)
		for range 20 {
			timer.RunAfterContext(ctx, r, 0, nothing)
			r.Cancel(timer.RunAfterContext(ctx, r, day, nothing))
			r.Cancel(timer.RunEveryContext(ctx, r, day, nothing))
		}
		r.pass()
		eventually(t, "the context to hold only the pending timer", func() bool { return ctx.waiting.Load() == 1 })
		check.Equal(t, "Len", 1, r.Len())
	})
}

func TestAConditionTimerRefusesNilAtTheCall(t *testing.T) {
	m := timer.NewManager()
	var noContext context.Context
	check.Panics(t, "nil", func() { timer.RunAfterWeak(m, ms, nil, func(*payload) {}) })
	check.Panics(t, "nil", func() { timer.RunEveryWeak(m, ms, new(payload), nil) })
	check.Panics(t, "nil", func() { timer.RunAfterContext(t.Context(), m, ms, nil) })
	check.Panics(t, "nil", func() { timer.RunEveryContext(noContext, m, ms, nothing) })
	check.Equal(t, "Len", 0, m.Len())
}
