package timer_test

import (
	"context"
	"testing"
	"time"

	"example.com/timerlab/final/internal/work"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// A game drives its timers once a frame, and each frame brings more work than a batch.
//
// Guarantee 7.
func TestAFixedRateDriverKeepsUpWithAnyKindOfWork(t *testing.T) {
	const frame, timeout, perFrame, frames = time.Second / 60, time.Second, 500, 150
	drivers := map[string]func(*timer.Manager){
		"RunExpired": func(m *timer.Manager) { m.RunExpired() },
		"AppendExpired": func(m *timer.Manager) {
			for _, job := range m.AppendExpired(nil) {
				job()
			}
		},
	}
	for driver, drive := range drivers {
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
	r.clock.AdvanceAndRun(time.Hour, m)
	check.Equal(t, "members that expired", 2*256, ran)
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
		"AppendExpired": func(m *timer.Manager) {
			for _, job := range m.AppendExpired(nil) {
				job()
			}
		},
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
