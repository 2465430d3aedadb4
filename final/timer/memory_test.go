package timer_test

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"
	"weak"

	"example.com/timerlab/final/internal/usage"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// payload is too big for the runtime to pack beside another object, which
// would keep it alive.
type payload [64]byte

// tracked returns a callback, and a way to ask whether anything still holds it.
func tracked() (fn func(), held func() bool) {
	p := new(payload)
	ref := weak.Make(p)
	return func() { p[0]++ }, func() bool {
		runtime.GC()
		return ref.Value() != nil
	}
}

// Guarantee 11.
func TestCancellingOrFiringLetsGoOfTheCallback(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		fire, firedHeld := tracked()
		r.RunAfter(0, fire)
		repeat, repeaterHeld := tracked()
		id := r.RunEvery(1, repeat)
		r.runFor(1)
		check.Equal(t, "a fired callback is held", false, firedHeld())
		check.Equal(t, "a pending callback is held", true, repeaterHeld())
		r.Cancel(id)
		check.Equal(t, "a cancelled callback is held", false, repeaterHeld())
		runtime.KeepAlive(r)
	})
}

// Guarantee 11.
func TestStoppingRunTicksLetsGoOfTheCallback(t *testing.T) {
	each(t, scheduler, func(t *testing.T, r *rig) {
		fn, held := tracked()
		r.RunTicks(1, func(int) bool { fn(); return false })
		r.runFor(1)
		check.Equal(t, "the callback is held", false, held())
		runtime.KeepAlive(r)
	})
}

// Guarantee 11.
func TestChurnDoesNotGrowTheHeap(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		random := rand.New(rand.NewPCG(11, 11))
		ids := make([]timer.ID, 500)
		churn := func(rounds int) {
			for range rounds {
				for i := range ids {
					r.Cancel(ids[i])
					ids[i] = r.RunAfter(time.Duration(random.Int64()>>random.IntN(64)), nothing)
				}
				r.runFor(time.Microsecond)
			}
		}
		churn(10)
		before := usage.Heap()
		churn(40)
		// Keeping one word for each of those 20,000 timers would take 160 kB.
		if grown := usage.Heap() - before; grown > 100_000 {
			t.Fatalf("the heap grew by %d bytes", grown)
		}
		runtime.KeepAlive(r)
	})
}

// allocations counts them over many calls, since an average would round rare ones
// away. It takes the best of some rounds: as the real clock moves on, timers reach
// levels of the wheel that have yet to grow to size.
func allocations(call func()) float64 {
	fewest := math.Inf(1)
	for round := 0; round < 20 && fewest > 0; round++ {
		fewest = min(fewest, testing.AllocsPerRun(1, func() {
			for range 200 {
				call()
			}
		}))
	}
	return fewest
}

// Guarantee 11.
func TestAddCancelAndResetAtDoNotAllocate(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		r.pass()
		check.Equal(t, "allocations", 0, allocations(func() {
			for _, d := range []time.Duration{0, time.Second, day} {
				r.Cancel(r.RunAt(r.Now().Add(d), nothing))
				r.Cancel(r.RunAfter(d, nothing))
				id := r.RunEvery(d+1, nothing)
				r.ResetAt(id, r.Now())
				r.Cancel(id)
			}
		}))
	})
}

// Guarantee 11.
func TestRefreshAndResetDoNotAllocate(t *testing.T) {
	each(t, scheduler, func(t *testing.T, r *rig) {
		id := r.RunAfter(day, nothing)
		r.pass()
		check.Equal(t, "allocations", 0, allocations(func() {
			if !r.Reset(id, 0) || !r.ResetFromStart(id, day) || !r.Refresh(id) {
				t.Fatal("a move was refused")
			}
		}))
	})
}

// Guarantee 11.
func TestAPassDoesNotAllocate(t *testing.T) {
	each(t, stepped, func(t *testing.T, r *rig) {
		r.RunEvery(ms, nothing)
		check.Equal(t, "allocations", 0, allocations(func() {
			r.RunAfter(5*ms, nothing)
			r.clock.Advance(ms)
			r.stepper.RunExpired()
		}))
	})
}

// Guarantee 11.
func TestAManagerNeedsNoClosing(t *testing.T) {
	fn, held := tracked()
	timer.RunAfterContext(context.Background(), timer.NewManager(), day, fn)
	check.Eventually(t, "the Manager to be collected", func() bool { return !held() })
}

// Guarantee 11.
func TestCloseReturnsNearlyAllTheMemory(t *testing.T) {
	const timers = 200_000
	before := usage.Heap()
	m := timer.NewManager()
	for range timers {
		m.RunAfter(day, nothing)
	}
	check.OK(t, m.Close())
	if kept := (usage.Heap() - before) / timers; kept > 6 {
		t.Errorf("%d bytes are kept for each timer", kept)
	}
	runtime.KeepAlive(m)
}
