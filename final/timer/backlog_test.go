package timer_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"example.com/timerlab/final/internal/work"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// ownDrivers has the ways in which a loop of one's own makes a pass.
var ownDrivers = map[string]func(*timer.Manager){
	"RunExpired": func(m *timer.Manager) { m.RunExpired() },
	"AppendExpired": func(m *timer.Manager) {
		for _, job := range m.AppendExpired(nil) {
			job()
		}
	},
}

// A game drives its timers once a frame, and each frame brings more work than a batch.
//
// Guarantee 7.
func TestAFixedRateDriverKeepsUpWithAnyKindOfWork(t *testing.T) {
	const frame, timeout, perFrame, frames = time.Second / 60, time.Second, 500, 150
	for driver, drive := range ownDrivers {
		for name, kind := range work.Kinds {
			m, r := manual(t)
			ran := 0
			add := kind(m, timeout, func(due timer.Timestamp) {
				ran++
				if late := m.Now().Sub(due); late < 0 || late > 2*frame {
					t.Fatalf("%s under %s: %v late", name, driver, late)
				}
			})
			for range frames {
				for range perFrame {
					add()
				}
				r.clock.Advance(frame)
				drive(m)
			}
			if owed := (frames - int(timeout/frame) - 2) * perFrame; ran < owed {
				t.Errorf("%s under %s: %d ran, of %d", name, driver, ran, owed)
			}
		}
	}
}

// Guarantees 2 and 7.
func TestOnePassFinishesACrowdAndLetsOtherTimersInFirst(t *testing.T) {
	const crowd = 5000
	for name, batch := range map[string]int{"IdleSet": 256, "Calendar": 64} {
		m, r := manual(t)
		ran := 0
		add := work.Kinds[name](m, time.Minute, func(timer.Timestamp) { ran++ })
		for range crowd {
			add()
		}
		r.clock.AdvanceAndRun(time.Second, m)
		ranBeforeOther := -1
		m.RunAfter(time.Hour, func() {
			ranBeforeOther = ran
			m.RunAfter(0, r.note("added in the pass"))
		})
		r.clock.Advance(time.Hour)
		m.RunExpired()
		r.ran()
		check.Equal(t, name+": runs in all, and before the other timer", []int{crowd, batch}, []int{ran, ranBeforeOther})
	}
}

// Guarantees 7 and 10.
func TestRunLetsNewTimersAndAStopIntoACrowd(t *testing.T) {
	const crowd = 5000
	for _, name := range []string{"IdleSet", "Calendar"} {
		each(t, realTime, func(t *testing.T, r *rig) {
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			ran := 0
			add := work.Kinds[name](r, ms, func(timer.Timestamp) {
				ran++
				if ran == 1 {
					r.RunAfter(0, stop)
				}
			})
			for range crowd {
				add()
			}
			is(t, context.Canceled, r.runner.Run(ctx))
			check.Equal(t, name+": the stop came in the middle", true, ran < crowd)
			check.Equal(t, name+": Stats sees the rest", true, r.runner.Stats().Behind > 0)
			for end := r.Now().Add(patience); ran < crowd && r.Now().Before(end); {
				r.runFor(ms)
			}
			check.Equal(t, name+": runs, after another Run", crowd, ran)
		})
	}
}

// Guarantee 10.
func TestCloseEndsACrowdAfterItsBatch(t *testing.T) {
	for name, drive := range ownDrivers {
		m, r := manual(t)
		ran := 0
		add := work.Kinds["IdleSet"](m, time.Minute, func(timer.Timestamp) {
			ran++
			if ran == 300 {
				check.OK(t, m.Close())
			}
		})
		for range 5000 {
			add()
		}
		for range 3 {
			r.clock.Advance(time.Minute)
			drive(m)
		}
		check.Equal(t, "members that expired under "+name, 2*256, ran)
	}
}

// This Scheduler has no Manager or Loop in it, to hand the rest of a crowd to.
//
// Guarantee 7.
func TestASchedulerOfYourOwnServesEveryKindOfWork(t *testing.T) {
	for name, kind := range work.Kinds {
		q := &queueScheduler{queue: timer.NewQueue(), clock: timer.NewManualClock()}
		ran := 0
		add := kind(q, time.Minute, func(timer.Timestamp) { ran++ })
		for range 1000 {
			add()
		}
		steppedRig(t, q, q.clock).runFor(time.Minute - ms)
		check.Equal(t, name+": early runs", 0, ran)
		q.clock.Advance(time.Hour)
		q.RunExpired()
		check.Equal(t, name+": runs, and timers left", []int{1000, 0}, []int{ran, q.Len()})
	}
}

// Guarantees 8 and 9.
func TestTheRestOfACrowdOutlastsAnyPanic(t *testing.T) {
	for name, goOn := range map[string]func(*timer.Manager){
		"AppendExpired": ownDrivers["AppendExpired"],
		"passes that all panic": func(m *timer.Manager) {
			var again func()
			again = func() {
				m.RunAfter(0, again)
				boom()
			}
			m.RunAfter(0, again)
			for range 2 {
				check.Panics(t, "boom", func() { m.RunExpired() })
			}
		},
	} {
		m, r := manual(t)
		set := timer.NewIdleSet(m, time.Minute, func(fn func()) { fn() })
		set.Add(boom)
		for range 1000 {
			set.Add(nothing)
		}
		check.Panics(t, "boom", func() { r.runFor(time.Hour) })
		wait, _ := m.Next()
		check.Equal(t, "the wait", 0, wait)
		goOn(m)
		check.Equal(t, "members left after "+name, 0, set.Len())
	}
}

// A frame is a timer that is always due, and adds more than a batch.
//
// Guarantee 7.
func TestRunKeepsUpWithWhatAnOverrunningTimerAdds(t *testing.T) {
	const frame, timeout, perFrame = 17 * ms, 100 * ms, 600
	for name, kind := range work.Kinds {
		synctest.Test(t, func(t *testing.T) {
			// A clock of its own spares the Manager its slow check of the bubble.
			r := runningRig(t, timer.NewManager(timer.WithClock(new(countingClock))))
			var worst time.Duration
			add := kind(r, timeout, func(due timer.Timestamp) { worst = max(worst, r.Now().Sub(due)) })
			r.RunEvery(frame-ms, func() {
				for range perFrame {
					add()
				}
				time.Sleep(frame)
			})
			r.runFor(60 * frame)
			if worst == 0 || worst > 5*frame {
				t.Errorf("%s: the latest was %v late", name, worst)
			}
		})
	}
}

// Guarantee 7.
func TestAnIdleSetThatIsBehindDoesNotCrowdOutACalendar(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := runningRig(t, timer.NewManager(timer.WithClock(new(countingClock))))
		expired := 0
		set := timer.NewIdleSet(r, 64*ms, func(int) {
			expired++
			time.Sleep(10 * time.Microsecond)
		})
		for range 100 * 256 {
			set.Add(0)
		}
		var before []int
		add := work.Kinds["Calendar"](r, 200*ms, func(timer.Timestamp) { before = append(before, expired) })
		for range 4 * 64 {
			add()
		}
		r.runFor(time.Second)
		check.Equal(t, "more than eight batches came between the dates", false, before[len(before)-1]-before[0] > 8*256)
	})
}

// guarded runs each callback inside a guard, as a wrapper that locks or recovers does.
type guarded struct {
	timer.Scheduler
	inside bool
}

func (g *guarded) guard(fn func()) func() {
	return func() {
		g.inside = true
		defer func() {
			g.inside = false
			_ = recover()
		}()
		fn()
	}
}

func (g *guarded) RunAt(when timer.Timestamp, fn func()) timer.ID {
	return g.Scheduler.RunAt(when, g.guard(fn))
}

func (g *guarded) RunEvery(d time.Duration, fn func()) timer.ID {
	return g.Scheduler.RunEvery(d, g.guard(fn))
}

// Guarantees 7 and 9.
func TestAllOfACrowdRunsInsideAWrapper(t *testing.T) {
	const crowd = 1000
	for name, kind := range work.Kinds {
		m, r := manual(t)
		g, ranInside := &guarded{Scheduler: m}, 0
		add := kind(g, time.Minute, func(timer.Timestamp) {
			if g.inside {
				ranInside++
			}
			if ranInside%300 == 0 {
				boom()
			}
		})
		for range crowd {
			add()
		}
		r.runFor(time.Second)
		r.clock.Advance(time.Hour)
		m.RunExpired()
		check.Equal(t, name+": runs inside the wrapper", crowd, ranInside)
	}
}

// Guarantee 9.
func TestACalendarThatAlwaysPanicsInAWrapperLetsThePassEnd(t *testing.T) {
	m, _ := manual(t)
	reads, runs := 0, 0
	calendar := timer.NewCalendar(&guarded{Scheduler: m}, func() time.Time {
		reads++
		if runs == 3 && reads%100 != 0 {
			boom()
		}
		return noon
	})
	var again func()
	again = func() {
		calendar.RunAt(noon, again)
		runs++
		boom()
	}
	calendar.RunAt(noon, again)
	for want := 1; want <= 3; want++ {
		m.RunExpired()
		check.Equal(t, "runs", want, runs)
	}
	reads = -1 // The pass begins, and then the date panics.
	m.RunExpired()
	check.Equal(t, "readings after that", 1, reads)
}
