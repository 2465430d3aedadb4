package timer

import (
	"sync"
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/kit/check"
)

// idleRace is a set with one member, whose calls a test takes step by step.
type idleRace struct {
	*Manager
	clock    *ManualClock
	set      *IdleSet[int]
	member   *Idle[int]
	expired  []Timestamp
	afterNow func() // if not nil, it runs once, just after the set has read the clock
}

func newIdleRace() *idleRace {
	r := &idleRace{clock: NewManualClock()}
	r.Manager = NewManager(WithClock(r.clock))
	r.set = NewIdleSet(r, time.Minute, func(int) { r.expired = append(r.expired, r.clock.Now()) })
	r.member = r.set.Add(0)
	return r
}

func (r *idleRace) Now() Timestamp {
	now := r.clock.Now()
	if after := r.afterNow; after != nil {
		r.afterNow = nil
		after()
	}
	return now
}

func (r *idleRace) run(d time.Duration) { r.clock.AdvanceAndRun(d, r.Manager) }

// startTouch does a Touch's first read, and returns the rest of it.
func (r *idleRace) startTouch() func() bool {
	seen := r.member.seen.Load()
	return func() bool { return r.member.touch(seen) }
}

func (r *idleRace) expiresOnceATimeoutAfter(t *testing.T, touched Timestamp) {
	t.Helper()
	r.run(time.Hour)
	check.Equal(t, "expiries, members and timers", []int{1, 0, 0}, []int{len(r.expired), r.set.Len(), r.Len()})
	check.NotEarly(t, "onIdle", time.Minute, r.expired[0].Sub(touched))
}

// Guarantee 12.
func TestATouchJustAfterATickReadsTheClockIsNotCutShort(t *testing.T) {
	r := newIdleRace()
	var touched Timestamp
	r.afterNow = func() { // The tick holds the set's lock, so this also shows that Touch takes none.
		r.clock.Advance(30 * time.Second)
		touched = r.clock.Now()
		r.member.Touch()
	}
	r.run(time.Second)
	r.expiresOnceATimeoutAfter(t, touched)
}

// Guarantee 12.
func TestATouchThatTicksOvertakeStillCounts(t *testing.T) {
	r := newIdleRace()
	r.run(30 * time.Second)
	touched, finish := r.Now(), r.startTouch()
	r.run(30 * time.Second)
	check.Equal(t, "Touch", true, finish())
	r.expiresOnceATimeoutAfter(t, touched)
}

// Guarantee 12.
func TestATouchThatTheEndOvertakesReportsFalse(t *testing.T) {
	for name, end := range map[string]func(*idleRace){
		"expiry":  func(r *idleRace) { r.run(time.Minute) },
		"Stop":    func(r *idleRace) { r.member.Stop() },
		"StopAll": func(r *idleRace) { r.set.StopAll() },
	} {
		r := newIdleRace()
		r.run(30 * time.Second)
		finish := r.startTouch()
		end(r)
		check.Equal(t, "Touch, and then Stop, after "+name, []bool{false, false}, []bool{finish(), r.member.Stop()})
	}
}

// Guarantee 12.
func TestATouchThatAnOlderOneOvertakesStillCounts(t *testing.T) {
	r := newIdleRace()
	r.run(20 * time.Second)
	seen, current := r.member.seen.Load(), r.set.current.Load() // The older one stalls here.
	r.run(20 * time.Second)
	finish := r.startTouch()
	check.Equal(t, "Touches", []bool{true, true}, []bool{r.member.seen.CompareAndSwap(seen, current), finish()})
	r.expiresOnceATimeoutAfter(t, r.Now())
}

// Guarantee 12.
func TestAStopThatTheExpiryOvertakesReportsFalse(t *testing.T) {
	r := newIdleRace()
	added, set := r.Now(), r.member.seen.Load().set
	r.run(2 * time.Minute)
	check.Equal(t, "Stop", false, set.stop(r.member))
	r.expiresOnceATimeoutAfter(t, added)
}

// Guarantee 12.
func TestATickThatWasClaimedBeforeTheSetEmptiedIsHarmless(t *testing.T) {
	for _, addFirst := range []bool{false, true} {
		r := newIdleRace()
		r.run(time.Second)
		r.clock.Advance(time.Hour)
		tick := r.AppendExpired(nil)[0]
		r.member.Stop()
		if addFirst {
			r.set.Add(1)
			tick()
		} else {
			tick()
			r.set.Add(1)
		}
		check.Equal(t, "timers", 1, r.Len())
		r.expiresOnceATimeoutAfter(t, r.Now())
	}
}

// The race detector is the judge.
//
// Guarantee 12.
func TestTicksMayOverlapOnWorkers(t *testing.T) {
	r := newIdleRace()
	var ticks []func()
	for range 2 {
		r.clock.Advance(time.Second)
		ticks = r.AppendExpired(ticks)
	}
	var workers sync.WaitGroup
	for _, tick := range ticks {
		workers.Go(tick)
	}
	workers.Wait()
	r.expiresOnceATimeoutAfter(t, r.Now().Add(-2*time.Second))
}
