package timer

import (
	"context"
	"runtime"
	"time"
	"weak"
)

// RunAfterWeak runs fn(obj) after d, unless obj has been garbage collected by
// then. The timer does not keep obj alive, so fn must use the pointer that it
// is handed: capturing obj would keep it alive. It panics if obj or fn is nil.
//
// An object dies only at a collection, which may be long after its last use.
// Where it matters that fn does not run, cancel the timer or use a context.
func RunAfterWeak[T any](s Scheduler, d time.Duration, obj *T, fn func(*T)) ID {
	return runOnce(s, d, whileAlive(obj, fn))
}

// RunEveryWeak is [RunAfterWeak] for a repeater. The timer removes itself at
// the first tick after obj is collected.
func RunEveryWeak[T any](s Scheduler, d time.Duration, obj *T, fn func(*T)) ID {
	return s.RunTicks(d, whileAlive(obj, fn))
}

// RunAfterContext runs fn after d, unless ctx is done by then. When ctx ends
// the timer is removed, without waiting for its deadline.
func RunAfterContext(ctx context.Context, s Scheduler, d time.Duration, fn func()) ID {
	c := newContextTimer(ctx, fn)
	return c.tie(s, runOnce(s, d, c.tick))
}

// RunEveryContext is [RunAfterContext] for a repeater.
func RunEveryContext(ctx context.Context, s Scheduler, d time.Duration, fn func()) ID {
	c := newContextTimer(ctx, fn)
	return c.tie(s, s.RunTicks(d, c.tick))
}

func runOnce(s Scheduler, d time.Duration, tick func(int) bool) ID {
	return s.RunAfter(d, func() { tick(0) })
}

func whileAlive[T any](obj *T, fn func(*T)) func(int) bool {
	if obj == nil || fn == nil {
		panic("timer: nil object or callback")
	}
	ref := weak.Make(obj)
	return func(int) bool {
		alive := ref.Value()
		if alive != nil {
			fn(alive)
		}
		return alive != nil
	}
}

// contextTimer is reachable only from its timer's callback.
type contextTimer struct {
	ctx context.Context
	fn  func()
}

func newContextTimer(ctx context.Context, fn func()) *contextTimer {
	if ctx == nil || fn == nil {
		panic("timer: nil context or callback")
	}
	return &contextTimer{ctx, fn}
}

// tick checks the context itself, because the cancel that tie arranges comes
// from another goroutine, a little later.
func (c *contextTimer) tick(int) bool {
	alive := c.ctx.Err() == nil
	if alive {
		c.fn()
	}
	return alive
}

// tie cancels the timer when the context ends. The context must also forget the
// timer when the timer ends first, or a long-lived context would collect them
// without bound. However a timer ends, the Scheduler drops its callback, and
// with it c.
func (c *contextTimer) tie(s Scheduler, id ID) ID {
	if c.ctx.Done() != nil {
		stop := context.AfterFunc(c.ctx, func() { s.Cancel(id) })
		runtime.AddCleanup(c, func(stop func() bool) { stop() }, stop)
	}
	return id
}
