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
		program := make([]byte, 700)
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(program) // It cannot fail.
		f.Add(program)
	}
	f.Fuzz(func(t *testing.T, program []byte) {
		r := &run{t: t, program: program[:min(len(program), 2000)], now: Origin(), promised: never}
		mode := r.byte() % 3
		r.s.Init(Config{
			Clock:   func() Time { return r.now },
			Wakeup:  func() { r.promised = 0 },
			Planned: mode > 0,
			Slack:   mode > 1,
		})
		for len(r.program) > 0 {
			r.step()
		}
		r.drain()
	})
}

type run struct {
	t        *testing.T
	program  []byte
	now      Time
	s        Scheduler
	model    model
	promised uint64 // when the driver would next look; 0 if it is awake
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
	case op < 210:
		r.look()
	case op < 225:
		if r.look(); r.promised < origin+1<<55 {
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
		if got, want = r.s.Refresh(t.id), t.live() && t.hasDelay; want {
			m.restart(t, r.now, t.delay)
		}
	case 7:
		if got, want = r.s.Reset(t.id, d), t.live(); want {
			m.restart(t, r.now, d)
		}
	case 8:
		if got, want = r.s.ResetFromStart(t.id, d), t.live() && t.hasDelay; want {
			m.restart(t, t.when.Add(-t.delay), d)
		}
	case 9:
		when := r.now.Add(r.duration())
		if got, want = r.s.ResetAt(t.id, when), t.live(); want {
			t.exact = true
			m.move(t, when)
		}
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
	if owed := r.model.owed(); owed != t {
		r.t.Fatalf("ran %+v, but the pass owes %+v", t, owed)
	}
	if want := r.model.claim(t); missed >= 0 && missed != want {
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
	}
}

// look does what a driver does before it sleeps.
func (r *run) look() {
	if r.s.config.Planned {
		r.promised = r.s.Plan().ns
	} else if next, ok := r.s.Next(); ok {
		r.promised = next.ns
	} else {
		r.promised = never
	}
}

func (r *run) pass(budget int) {
	if r.s.config.Planned && r.s.wakeAt > r.now.ns {
		r.s.Step(r.now, budget) // It must run nothing, and the model owes nothing.
		return
	}
	if r.s.queue.pass.end == 0 {
		r.model.beginPass(r.now)
	}
	r.promised = 0
	defer func() {
		if p := recover(); p == (plannedPanic{}) {
			for _, t := range r.model.timers {
				t.inPass = false
			}
		} else if p != nil {
			panic(p)
		}
	}()
	if r.s.config.Planned {
		r.s.Step(r.now, budget)
	} else {
		r.s.RunExpired()
	}
	if owed := r.model.owed(); owed != nil && r.s.queue.pass.end == 0 {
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
		if !t.when.Never() {
			r.t.Fatalf("%+v was lost", t)
		}
	}
}
