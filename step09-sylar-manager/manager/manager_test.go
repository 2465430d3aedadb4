package manager

import (
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const ms = time.Millisecond

// A rig is a manager on a wall clock that can be set, with a driver and a log.
type rig struct {
	*Manager
	t       *testing.T
	manual  *clock.Manual
	wall    *clock.Wall
	tickles int
	log     []string
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, manual: clock.NewManual()}
	r.wall = clock.NewWall(r.manual)
	r.Manager = New(r.wall, func() {
		r.expectUnlocked("onTimerInsertedAtFront")
		r.tickles++
	})
	return r
}

func (r *rig) expectUnlocked(what string) {
	if !r.mu.TryLock() {
		r.t.Fatal(what + " was called with the lock held")
	}
	r.mu.Unlock()
}

func (r *rig) note(name string) func() {
	return func() {
		r.expectUnlocked("a callback")
		r.log = append(r.log, fmt.Sprint(name, "@", r.manual.Elapsed()))
	}
}

// expect drives the manager for d, a millisecond at a time, and compares the
// callbacks logged since the last expect.
func (r *rig) expect(d time.Duration, want ...string) {
	r.t.Helper()
	for range d / ms {
		r.manual.Advance(ms)
		for _, callback := range r.ListExpiredCallbacks() {
			if callback == nil {
				r.t.Fatal("ListExpiredCallbacks returned a nil callback")
			}
			callback()
		}
	}
	check.Equal(r.t, "callbacks", want, r.log)
	r.log = nil
}

func TestTimersRunByDeadlineThenByAge(t *testing.T) {
	r := newRig(t)
	r.AddTimer(math.MaxInt64, r.note("never"), false)
	r.AddTimer(20*ms, r.note("A"), false)
	r.AddTimer(10*ms, r.note("R"), true)
	r.AddTimer(20*ms, r.note("B"), false)
	r.expect(30*ms, "R@10ms", "A@20ms", "R@20ms", "B@20ms", "R@30ms")
}

func TestGetNextTimerIsTheTimeToTheFirstDeadline(t *testing.T) {
	r := newRig(t)
	state := func() string {
		wait, ok := r.GetNextTimer()
		return fmt.Sprint(wait, " ", ok, " ", r.HasTimer())
	}
	check.Equal(t, "wait, ok and HasTimer when empty", "0s false false", state())
	r.AddTimer(10*ms, r.note("A"), false)
	r.manual.Advance(4 * ms)
	check.Equal(t, "wait, ok and HasTimer when early", "6ms true true", state())
	r.manual.Advance(time.Hour)
	check.Equal(t, "wait, ok and HasTimer when overdue", "0s true true", state())
}

func TestOneTickleServesManyFrontInserts(t *testing.T) {
	r := newRig(t)
	for _, period := range []time.Duration{30 * ms, 20 * ms, 10 * ms} {
		r.AddTimer(period, r.note(""), false)
	}
	check.Equal(t, "tickles after three front inserts", 1, r.tickles)
	check.Equal(t, "tickled", true, r.Snapshot().Tickled)
	r.GetNextTimer()
	last := r.AddTimer(time.Hour, r.note(""), false)
	check.Equal(t, "tickles after an insert at the back", 1, r.tickles)
	last.Reset(ms, true)
	check.Equal(t, "tickles after a Reset to the front", 2, r.tickles)
	check.Equal(t, "the first deadline", clock.Start.Add(ms), r.Snapshot().Timers[0].Next)
}

func TestAnEmptyManagerStillClearsTickled(t *testing.T) {
	r := newRig(t)
	r.AddTimer(ms, r.note(""), false).Cancel()
	r.GetNextTimer()
	r.AddTimer(ms, r.note(""), false)
	check.Equal(t, "tickles", 2, r.tickles)
}

func TestRefreshAndBothResets(t *testing.T) {
	r := newRig(t)
	refreshed := r.AddTimer(10*ms, r.note("refreshed"), false)
	fromStart := r.AddTimer(10*ms, r.note("from start"), false)
	fromNow := r.AddTimer(10*ms, r.note("from now"), true)
	r.expect(4 * ms)
	check.Equal(t, "results", []bool{true, true, true},
		[]bool{refreshed.Refresh(), fromStart.Reset(20*ms, false), fromNow.Reset(20*ms, true)})
	r.expect(40*ms, "refreshed@14ms", "from start@20ms", "from now@24ms", "from now@44ms")
}

func TestAFinishedTimerRefusesEverything(t *testing.T) {
	r := newRig(t)
	fired := r.AddTimer(ms, r.note("fired"), false)
	cancelled := r.AddTimer(ms, r.note("cancelled"), true)
	check.Equal(t, "Cancel", true, cancelled.Cancel())
	r.expect(ms, "fired@1ms")
	for _, tm := range []*Timer{fired, cancelled} {
		check.Equal(t, "Cancel, Refresh, Reset to the same period, Reset from now", make([]bool, 4),
			[]bool{tm.Cancel(), tm.Refresh(), tm.Reset(ms, false), tm.Reset(ms, true)})
	}
	check.Equal(t, "HasTimer", false, r.HasTimer())
}

func TestACallbackCanCancelItselfAndItsBatch(t *testing.T) {
	r := newRig(t)
	var a, b *Timer
	var results []bool
	a = r.AddTimer(ms, func() {
		r.expectUnlocked("a callback")
		results = append(results, a.Cancel(), b.Cancel())
	}, true)
	b = r.AddTimer(ms, r.note("B"), false)
	r.expect(5 * ms)
	check.Equal(t, "results of the cancels", []bool{true, true}, results)
}

func TestAClockSetBackNeitherStallsNorFires(t *testing.T) {
	for _, jump := range []time.Duration{-10 * time.Second, -2 * time.Hour} {
		r := newRig(t)
		r.AddTimer(10*ms, r.note("before"), false)
		r.expect(4 * ms)
		r.wall.Jump(jump)
		r.AddTimer(10*ms, r.note("after"), false)
		r.expect(20*ms, "before@10ms", "after@14ms")
	}
}

func TestEveryCallMakesUpForAClockSetBack(t *testing.T) {
	r := newRig(t)
	refreshed, reset := r.AddTimer(10*ms, r.note("refreshed"), false), r.AddTimer(time.Hour, r.note("reset"), false)
	r.expect(4 * ms)
	r.wall.Jump(-time.Second)
	wait, _ := r.GetNextTimer()
	check.Equal(t, "GetNextTimer", 6*ms, wait)
	refreshed.Refresh()
	reset.Reset(20*ms, true)
	r.expect(20*ms, "refreshed@14ms", "reset@24ms")
}

func TestALateRecurringTimerCountsFromNow(t *testing.T) {
	r := newRig(t)
	r.AddTimer(10*ms, r.note("R"), true)
	r.manual.Advance(12 * ms)
	r.expect(15*ms, "R@13ms", "R@23ms")
}

type session struct{ name string }

func TestAConditionTimerEndsWithItsObject(t *testing.T) {
	r := newRig(t)
	s := &session{"alice"}
	AddConditionTimer(r.Manager, ms, func(s *session) { r.note(s.name)() }, s, true)
	runtime.GC()
	r.expect(2*ms, "alice@1ms", "alice@2ms")
	runtime.KeepAlive(s)
	runtime.GC()
	r.expect(2 * ms)
	check.Equal(t, "HasTimer once the object is gone", false, r.HasTimer())
}

func TestBadArgumentsPanicAtTheCall(t *testing.T) {
	r := newRig(t)
	check.Panics(t, "nil callback", func() { r.AddTimer(ms, nil, false) })
	check.Panics(t, "nil callback", func() { AddConditionTimer(r.Manager, ms, nil, &session{}, false) })
	check.Panics(t, "non-positive period", func() { r.AddTimer(0, r.note(""), true) })
	tm := r.AddTimer(ms, r.note("R"), true)
	check.Panics(t, "non-positive period", func() { tm.Reset(0, true) })
	r.expectUnlocked("panic")
	r.expect(ms, "R@1ms")
}

func TestEachOneShotRunsOrIsCancelledButNeverBoth(t *testing.T) {
	m := New(clock.NewManual(), func() {})
	got, want := make([]int32, 800), make([]int32, 800)
	drive := func() {
		m.GetNextTimer()
		for _, callback := range m.ListExpiredCallbacks() {
			callback()
		}
	}
	var wg sync.WaitGroup
	for i := range got {
		want[i] = 1
		wg.Go(func() {
			tm := m.AddTimer(0, func() { atomic.AddInt32(&got[i], 1) }, false)
			wg.Go(drive)
			wg.Go(func() { tm.Reset(0, i%2 == 0) })
			runtime.Gosched()
			tm.Refresh()
			if tm.Cancel() {
				atomic.AddInt32(&got[i], 1)
			}
		})
	}
	wg.Wait()
	check.Equal(t, "runs plus successful cancels of each timer", want, got)
}
