package core

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// FuzzQueue reads its input as a program, and runs it on a Scheduler and on the
// model in step. Callbacks read on, so they too add, move, cancel and panic.
func FuzzQueue(f *testing.F) {
	for seed := range byte(60) {
		program := make([]byte, 700+int(seed%4/3))
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(program) // It cannot fail.
		f.Add(program)
	}
	f.Fuzz(func(t *testing.T, program []byte) {
		r := &run{t: t, program: program[:min(len(program), 2000)], now: Origin(), promised: never, early: map[uint64]bool{}}
		mode := r.byte() % 3
		r.planned = mode > 0
		r.s.Init(Config{Clock: func() Time { return r.now }, Wakeup: func() { r.promised = 0 }, Slack: mode > 1})
		for len(r.program) > 0 {
			r.step()
		}
		if len(program)%2 == 0 {
			r.drain()
		}
		r.close()
	})
}

type run struct {
	t        *testing.T
	program  []byte
	now      Time
	s        Scheduler
	model    model
	calledAt Time            // when the driver was last called
	resumed  bool            // that call found a pass open
	early    map[uint64]bool // the early answers that Next has given
	planned  bool            // the driver follows Plan, not Next
	promised uint64          // when the driver would next look; 0 if it is awake
}

func (r *run) byte() byte {
	if len(r.program) == 0 {
		return 0
	}
	b := r.program[0]
	r.program = r.program[1:]
	return b
}

// duration favours ties, the edges of buckets, and the extremes.
func (r *run) duration() time.Duration {
	scale, n := r.byte(), time.Duration(r.byte())
	switch {
	case scale < 4:
		return []time.Duration{0, math.MaxInt64, math.MinInt64, 1}[scale]
	case scale < 16:
		return -n << scale
	case scale < 48:
		return n % 4 * time.Millisecond
	case scale < 96:
		return 1<<(scale-32-scale/64*16) + n%3 - 1
	case scale < 240:
		return n << (8 + scale%20)
	}
	return n << (scale - 200)
}

func (r *run) interval() time.Duration { return max(r.duration().Abs(), 1) }

func (r *run) step() {
	switch op := r.byte(); {
	case op < 150:
		r.operate()
	case op < 180:
		r.now = r.now.Add(min(r.duration().Abs(), 1<<50))
	case op < 185: // Enough timers to fill blocks.
		first, gap := r.duration(), r.duration()/64
		for i := 0; i < 70 && len(r.model.timers) < 400; i++ {
			r.add(1, first+time.Duration(i)*gap)
		}
	case op < 188: // Thin the timers out, which leaves blocks sparse.
		keep := 2 + int(r.byte())%8
		for i, t := range r.model.timers {
			if i%keep != 0 && r.s.Cancel(t.id) != r.model.cancel(t) {
				r.t.Fatalf("Cancel of %+v gave the wrong answer", t)
			}
		}
	case op < 192:
		if stats := r.s.Stats(); stats.Pending != len(r.model.pending()) || stats.Running != "" {
			r.t.Fatalf("Stats is %+v", stats)
		}
	case op < 195: // As if a great many timers had been set and cancelled.
		r.s.queue.seq += manyArmings
	case op < 210:
		r.look()
	case op < 225:
		r.look()
		if r.promised < origin+1<<55 {
			r.now = Time{max(r.now.ns, r.promised)}
		}
		fallthrough
	default:
		r.pass(1 + int(op)%40)
	}
	r.check()
}

// operate makes one call that a callback could make too.
func (r *run) operate() {
	op, m := r.byte()%10, &r.model
	if op < 4 || len(m.timers) == 0 {
		r.add(op%4, r.duration())
		return
	}
	back := int(r.byte())
	t := m.timers[len(m.timers)-1-back*back/64%len(m.timers)]
	d := r.duration()
	if t.repeats {
		d = r.interval()
	}
	var got, want bool
	switch op {
	case 4, 5:
		got, want = r.s.Cancel(t.id), m.cancel(t)
	case 6:
		got, want = r.s.Refresh(t.id), t.pending && t.hasDelay
		if want {
			m.restart(t, r.now, t.delay)
		}
	case 7:
		got, want = r.s.Reset(t.id, d), t.live()
		if want {
			m.restart(t, r.now, d)
		}
	case 8:
		got, want = r.s.ResetFromStart(t.id, d), t.live() && t.hasDelay
		if want {
			m.restart(t, t.when.Add(-t.delay), d)
		}
	case 9:
		when := r.now.Add(r.duration())
		got, want = r.s.ResetAt(t.id, when), t.live()
		if want {
			t.exact = true
			m.move(t, when)
		}
	}
	if when, ok := r.s.Deadline(t.id); ok != t.pending || ok && when != t.when {
		r.t.Fatalf("the deadline of %+v is given as %v, %t", *t, when, ok)
	}
	if got != want {
		r.t.Fatalf("operation %d on %+v reported %v", op, *t, got)
	}
}

func (r *run) add(kind byte, d time.Duration) {
	t := &modelTimer{repeats: kind >= 2}
	r.model.timers = append(r.model.timers, t)
	fn := func() { r.callback(t, -1) }
	if t.repeats {
		d = r.interval()
	}
	switch kind {
	case 0:
		t.id, t.exact = r.s.RunAt(r.now.Add(d), fn), true
		r.model.move(t, r.now.Add(d))
		return
	case 1:
		t.id = r.s.RunAfter(d, fn)
	case 2:
		t.id = r.s.RunEvery(d, fn)
	case 3:
		t.id = r.s.RunTicks(d, func(missed int) bool {
			r.callback(t, missed)
			if r.byte()%4 == 0 {
				r.model.cancel(t)
				return false
			}
			return true
		})
	}
	r.model.restart(t, r.now, d)
}

type plannedPanic struct{}

func (r *run) callback(t *modelTimer, missed int) {
	if !r.planned && r.resumed && r.model.owed() == nil { // RunExpired goes on to a pass of its own.
		r.resumed = false
		r.model.beginPass(r.calledAt)
	}
	if owed := r.model.owed(); owed != t {
		r.t.Fatalf("ran %+v, but the pass owes %+v", t, owed)
	}
	if want := r.model.claim(t, r.now); missed >= 0 && missed != want {
		r.t.Fatalf("%+v was told of %d missed ticks, not %d", t, missed, want)
	}
	defer func() { t.running = false }()
	switch op := r.byte(); {
	case op > 250:
		panic(plannedPanic{})
	case op > 230:
		when := r.now.Add(r.duration())
		if !r.s.ResetAt(t.id, when) {
			r.t.Fatalf("%+v could not move itself", t)
		}
		t.exact = true
		r.model.move(t, when)
	case op > 150:
		r.operate()
		r.check()
	case op > 140: // A slow callback.
		r.now = r.now.Add(min(r.duration().Abs(), 1<<40))
	}
}

// look does what a driver does before it sleeps.
func (r *run) look() {
	if r.planned {
		r.promised = r.s.Plan().ns
		return
	}
	r.promised = r.s.Next().ns
	// Each time that is no timer's deadline must be owed to a cancel or a move.
	if r.promised < r.model.wakeBy(false) {
		r.early[r.promised] = true
		if len(r.early) > r.model.changes {
			r.t.Fatalf("Next was early at %v, after %d cancels and moves", r.early, r.model.changes)
		}
	}
}

func (r *run) pass(budget int) {
	if r.planned && r.now.Before(r.s.wakeAt) {
		r.s.step(r.now, budget) // It must run nothing, and the model owes nothing.
		return
	}
	r.calledAt, r.resumed = r.now, r.model.passOpen
	if !r.resumed {
		r.model.beginPass(r.now)
	}
	r.promised = 0
	defer func() {
		if p := recover(); p != nil && p != (plannedPanic{}) {
			panic(p)
		}
	}()
	if r.planned {
		r.s.step(r.now, budget)
	} else {
		r.s.RunExpired()
		if r.resumed && r.model.owed() == nil {
			r.model.beginPass(r.calledAt)
		}
	}
	r.model.passOpen = r.s.queue.pass.open
	if owed := r.model.owed(); owed != nil && !r.model.passOpen {
		r.t.Fatalf("the pass ended without running %+v", owed)
	}
}

func (r *run) check() {
	if err := r.s.queue.checkStructure(); err != nil {
		r.t.Fatal(err)
	}
	if got, want := r.s.Len(), len(r.model.pending()); got != want {
		r.t.Fatalf("Len is %d, not %d", got, want)
	}
	if by := r.model.wakeBy(r.s.config.Slack); r.promised > by {
		r.t.Fatalf("the driver sleeps until %d, but is needed by %d", r.promised, by)
	}
}

// drain goes to the end of time, when only timers that never expire may be left.
func (r *run) drain() {
	r.now = Time{never}
	for range 2 { // The first may only finish a pass that was open.
		r.look()
		r.pass(math.MaxInt)
		r.check()
	}
	for _, t := range r.model.pending() {
		if !t.when.IsNever() {
			r.t.Fatalf("%+v was lost", t)
		}
	}
}

// close checks that every timer that is left can be cancelled once, and not moved.
func (r *run) close() {
	r.s.Close()
	for _, t := range r.model.timers {
		if r.s.ResetAt(t.id, r.now) || r.s.Cancel(t.id) != r.model.cancel(t) || r.s.Cancel(t.id) {
			r.t.Fatalf("after Close, %+v gave a wrong answer", t)
		}
	}
	r.check()
}
