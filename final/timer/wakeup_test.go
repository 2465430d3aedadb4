package timer_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// Guarantee 8.
func TestATimerAddedBeforeRunIsNotMissed(t *testing.T) {
	each(t, realTime, func(t *testing.T, r *rig) {
		fired := make(chan struct{})
		r.RunAfter(ms, func() { close(fired) })
		r.background()
		check.Receive(t, "the timer", fired)
	})
}

// Each call comes just as the driver is going back to sleep, for a day.
//
// Guarantee 8.
func TestAnEarlierTimerWakesTheDriver(t *testing.T) {
	each(t, realTime, func(t *testing.T, r *rig) {
		r.RunAfter(day, nothing)
		r.background()
		fired := make(chan struct{}, 1)
		fire := func() { fired <- struct{}{} }
		for name, call := range map[string]func(){
			"RunAfter":       func() { r.RunAfter(0, fire) },
			"RunAt":          func() { r.RunAt(timer.Timestamp{}, fire) },
			"RunTicks":       func() { r.RunTicks(1, func(int) bool { fire(); return false }) },
			"Reset":          func() { r.Reset(r.RunAfter(2*day, fire), 0) },
			"ResetFromStart": func() { r.ResetFromStart(r.RunAfter(2*day, fire), 0) },
			"ResetAt":        func() { r.ResetAt(r.RunAfter(2*day, fire), r.Now()) },
		} {
			for range 20 {
				call()
				check.Receive(t, "the timer from "+name, fired)
			}
		}
	})
}

// Guarantee 8.
func TestNextIsNeverLateAndReachesADeadlineInAHandfulOfPasses(t *testing.T) {
	each(t, stepped, func(t *testing.T, r *rig) {
		random := rand.New(rand.NewPCG(8, 8))
		for _, d := range spans {
			deadline := r.Now().Add(d)
			r.RunAt(deadline, r.note("due"))
			for range 100 { // Cancelled timers may leave Next too early.
				r.Cancel(r.RunAfter(d/2+time.Duration(random.Int64N(int64(d))), nothing))
			}
			for passes := 0; len(r.log) == 0; passes++ {
				wait, ok := r.stepper.Next()
				if !ok || r.Now().Add(wait).After(deadline) || passes > 10 {
					t.Fatalf("after %d passes toward a delay of %v, Next = %v, %t", passes, d, wait, ok)
				}
				r.clock.Advance(max(wait, 0))
				r.stepper.RunExpired()
			}
			r.ran("due")
			_, ok := r.stepper.Next()
			check.Equal(t, "Next, with no timer left", false, ok)
		}
	})
}

// A simulation follows Next until it reports false. That must come to an end.
//
// Guarantee 8.
func TestNextDoesNotSendADriverAfterATimerThatNeverRuns(t *testing.T) {
	each(t, stepped, func(t *testing.T, r *rig) {
		r.RunAfter(forever, r.note("never"))
		r.RunAfter(day, r.note("tomorrow"))
		for range 100 {
			wait, ok := r.stepper.Next()
			if !ok {
				r.ran("tomorrow")
				return
			}
			r.clock.Advance(wait)
			r.stepper.RunExpired()
		}
		t.Fatal("Next still reports a deadline after 100 passes")
	})
}

// Guarantee 8.
func TestWakeupIsCalledOnceAndOnlyForAnEarlierTimer(t *testing.T) {
	var m *timer.Manager
	calls := 0
	m = timer.NewManager(timer.WithClock(timer.NewManualClock()), timer.WithWakeup(func() {
		calls++
		m.Len() // This would deadlock if the lock were held.
	}))
	var id timer.ID
	for _, step := range []struct {
		what string
		do   func()
		want int
	}{
		{"the first timer", func() { id = m.RunAfter(time.Hour, nothing) }, 1},
		{"an earlier one, before Next", func() { m.RunAfter(time.Minute, nothing) }, 0},
		{"a later one", func() { m.Next(); m.RunAfter(day, nothing) }, 0},
		{"an equal one", func() { m.RunAfter(time.Minute, nothing) }, 0},
		{"a move to later", func() { m.Reset(id, day) }, 0},
		{"a move to earlier", func() { m.Reset(id, time.Second) }, 1},
		{"a cancel", func() { m.Next(); m.Cancel(id) }, 0},
		{"two earlier ones", func() { m.RunAfter(ms, nothing); m.RunAfter(0, nothing) }, 1},
	} {
		calls = 0
		step.do()
		check.Equal(t, "wake-ups for "+step.what, step.want, calls)
	}
}

// Guarantee 8.
func TestWakeupMayUseWhateverHasJustWokenIt(t *testing.T) {
	var wakeup func()
	m := timer.NewManager(timer.WithClock(timer.NewManualClock()), timer.WithWakeup(func() { wakeup() }))
	set := timer.NewIdleSet(m, time.Minute, func(int) {})
	calendar := timer.NewCalendar(m, func() time.Time { return noon })
	reusable := timer.NewTimer(m, nothing)
	for _, c := range []struct {
		name         string
		call, wakeup func()
	}{
		{"IdleSet", func() { set.Add(1) }, func() { set.Add(set.Len()) }},
		{"Calendar", func() { calendar.RunAt(noon.Add(ms), nothing) }, func() { calendar.RunAt(noon.Add(1), nothing) }},
		{"Timer", func() { reusable.Reset(0) }, func() { reusable.Stop() }},
	} {
		woken := make(chan struct{})
		wakeup = func() {
			c.wakeup()
			close(woken)
		}
		m.Next()
		returned := make(chan struct{})
		go func() {
			c.call()
			close(returned)
		}()
		check.Receive(t, c.name+" to call the wake-up", woken)
		check.Receive(t, c.name+" to return", returned)
	}
	wait, _ := m.Next()
	check.Equal(t, "members and timers", []int{2, 2}, []int{set.Len(), m.Len()})
	check.Equal(t, "the wait, for the date that the wake-up added", 1, wait)
}
