package timer

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"time"
	"weak"

	"example.com/timerlab/final/internal/core"
	"example.com/timerlab/final/internal/funcname"
)

// RunAfterWeak runs fn(obj) after d, unless obj has been garbage collected by
// then. The timer does not keep obj alive, so fn must use the pointer that it
// is handed: capturing obj would keep it alive.
//
// An object dies only at a collection, which may be long after its last use.
// Where it matters that fn does not run, cancel the timer or use a context.
//
// RunAfterWeak panics if obj or fn is nil, or if T is under 16 bytes and holds
// no pointer: the runtime packs such objects together, so they may never die.
func RunAfterWeak[T any](s Scheduler, d time.Duration, obj *T, fn func(*T)) ID {
	tick := whileAlive(obj, fn)
	return named(s.RunAfter(d, func() { tick(0) }), fn)
}

// RunEveryWeak is [RunAfterWeak] for a repeater. The timer removes itself at
// the first tick after obj is collected.
func RunEveryWeak[T any](s Scheduler, d time.Duration, obj *T, fn func(*T)) ID {
	return named(s.RunTicks(d, whileAlive(obj, fn)), fn)
}

// RunAfterContext runs fn after d, unless ctx is done by then. When ctx ends
// the timer is removed, without waiting for its deadline, and when the timer
// ends ctx forgets it. (If s is not a Manager, a Loop or a wrapper of one, the
// timer is removed at its deadline.)
func RunAfterContext(ctx context.Context, s Scheduler, d time.Duration, fn func()) ID {
	mustContext(ctx, fn)
	id := s.RunAfter(d, func() { callUnlessDone(ctx, fn) })
	return tie(ctx, s, id, fn)
}

// RunEveryContext is [RunAfterContext] for a repeater.
func RunEveryContext(ctx context.Context, s Scheduler, d time.Duration, fn func()) ID {
	mustContext(ctx, fn)
	id := s.RunTicks(d, func(int) bool { return callUnlessDone(ctx, fn) })
	return tie(ctx, s, id, fn)
}

// named has Stats report fn in place of the callback that wraps it.
func named[F any](id ID, fn F) ID {
	core.HostOf(core.ID(id)).Attach(core.ID(id), funcname.Of(fn), nil)
	return id
}

func whileAlive[T any](obj *T, fn func(*T)) func(int) bool {
	if obj == nil || fn == nil {
		panic("timer: nil object or callback")
	}
	const tiny = 16 // runtime.maxTinySize
	if t := reflect.TypeFor[T](); t.Size() < tiny && !holdsPointer(t) {
		panic(fmt.Sprintf("timer: a weak timer's object needs %d bytes or a pointer, or it may never be collected; %v has neither", tiny, t))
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

func holdsPointer(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && holdsPointer(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if holdsPointer(field.Type) {
				return true
			}
		}
		return false
	default:
		return t.Kind() > reflect.Complex128 // The kinds up to there are booleans and numbers.
	}
}

func mustContext(ctx context.Context, fn func()) {
	if ctx == nil || fn == nil {
		panic("timer: nil context or callback")
	}
}

// callUnlessDone asks the context itself, because the cancel that tie arranges
// comes from another goroutine, a little later.
func callUnlessDone(ctx context.Context, fn func()) (called bool) {
	if ctx.Err() != nil {
		return false
	}
	fn()
	return true
}

// tie cancels the timer when the context ends. The context must also forget the
// timer when the timer ends first, or a long-lived one would collect them without bound.
func tie(ctx context.Context, s Scheduler, id ID, fn func()) ID {
	if ctx.Done() == nil { // It can never end.
		return named(id, fn)
	}
	stop := context.AfterFunc(ctx, func() {
		// A one-shot that is running could be reset, and so outlive the
		// context. Making it pending lets Cancel spend its ID.
		if !s.Cancel(id) && s.Reset(id, math.MaxInt64) {
			s.Cancel(id)
		}
	})
	if !core.HostOf(core.ID(id)).Attach(core.ID(id), funcname.Of(fn), stop) {
		stop()
	}
	return id
}
