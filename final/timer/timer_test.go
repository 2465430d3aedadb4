package timer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// resettable is what a Timer has in common with one from time.AfterFunc.
type resettable interface {
	Reset(time.Duration) bool
	Stop() bool
}

// playTimers plays a seeded script in a bubble, and returns every answer and run.
func playTimers(t *testing.T, seed uint64, newStopped func(fn func()) resettable) (log []string) {
	start := time.Now()
	var mu sync.Mutex // Package time runs callbacks side by side.
	act := func(who string, i int, on resettable, random *rand.Rand) {
		delays := []time.Duration{-ms, 0, 1, ms, 2 * ms, 3 * ms, 70 * ms, time.Second, time.Hour, forever}
		d := delays[random.IntN(len(delays))]
		mu.Lock()
		defer mu.Unlock()
		if random.IntN(4) == 0 {
			log = append(log, fmt.Sprint(time.Since(start), " ", who, i, " Stop ", on.Stop()))
		} else {
			log = append(log, fmt.Sprint(time.Since(start), " ", who, i, " Reset ", d, " ", on.Reset(d)))
		}
	}
	timers := make([]resettable, 5)
	for i := range timers {
		own := rand.New(rand.NewPCG(seed, uint64(i)))
		timers[i] = newStopped(func() {
			mu.Lock()
			random := rand.New(rand.NewPCG(own.Uint64(), 0))
			mu.Unlock()
			act("callback ", i, timers[i], random)
		})
	}
	random := rand.New(rand.NewPCG(seed, 99))
	for range 400 {
		i := random.IntN(len(timers))
		act("caller ", i, timers[i], random)
		synctest.Sleep([]time.Duration{0, 0, 1, ms, 2 * ms, 69 * ms, time.Second}[random.IntN(7)])
	}
	for _, each := range timers {
		each.Stop()
	}
	slices.Sort(log) // Package time has no order among equal deadlines.
	check.Equal(t, "a hundred callbacks ran", true, len(log) > 500)
	return log
}

// Guarantee 18.
func TestATimerAnswersAsOneFromAfterFuncDoes(t *testing.T) {
	for seed := range uint64(30) {
		var want, got []string
		synctest.Test(t, func(t *testing.T) {
			want = playTimers(t, seed, func(fn func()) resettable {
				standard := time.AfterFunc(time.Hour, fn)
				standard.Stop()
				return standard
			})
		})
		synctest.Test(t, func(t *testing.T) {
			m := timer.NewManager(timer.WithAutoRun())
			got = playTimers(t, seed, func(fn func()) resettable { return timer.NewTimer(m, fn) })
			check.Equal(t, "timers left", 0, m.Len())
		})
		check.Equal(t, fmt.Sprint("seed ", seed), want, got)
	}
}

// Guarantee 18.
func TestResetReportsFalseOnceATimersRunHasStarted(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		var lease *timer.Timer
		lease = timer.NewTimer(r, func() { r.note(fmt.Sprint("extended: ", lease.Reset(day)))() })
		check.Equal(t, "two resets", []bool{false, true}, []bool{lease.Reset(day), lease.Reset(0)})
		r.pass()
		r.ran("extended: false")
		check.Equal(t, "two stops", []bool{true, false}, []bool{lease.Stop(), lease.Stop()})
		check.Equal(t, "Len", 0, r.Len())
	})
}

// Guarantees 2 and 18.
func TestALateDriverRunsATimerThatWasPutOffInItsOrderAndCountsItOnce(t *testing.T) {
	m, r := manual(t)
	reusable := timer.NewTimer(m, r.note("put off to 3 s"))
	reusable.Reset(time.Second)
	m.RunAfter(2*time.Second, r.note("2 s"))
	m.RunAfter(4*time.Second, r.note("4 s"))
	reusable.Reset(3 * time.Second)
	r.clock.Advance(5 * time.Second)
	check.Equal(t, "RunExpired", 3, m.RunExpired())
	r.ran("2 s", "put off to 3 s", "4 s")

	reusable.Reset(time.Second)
	reusable.Reset(3 * time.Second)
	check.Equal(t, "runs under a punctual driver", 1, r.clock.AdvanceAndRun(time.Minute, m))
}

// Guarantees 7 and 18.
func TestATimerThatResetsItselfRunsOnceAPass(t *testing.T) {
	m, r := manual(t)
	var again *timer.Timer
	again = timer.NewTimer(m, func() {
		r.note("again")()
		again.Reset(0)
	})
	again.Reset(0)
	m.RunExpired()
	r.ran("again")
}

// Guarantees 2 and 18.
func TestADueTimerThatIsResetInAPassWaitsForTheNext(t *testing.T) {
	m, r := manual(t)
	reusable := timer.NewTimer(m, r.note("Timer"))
	m.RunAfter(0, func() { reusable.Reset(0) })
	reusable.Reset(0)
	m.RunExpired()
	r.ran()
	m.RunExpired()
	r.ran("Timer")
}

// Guarantees 11 and 18.
func TestATimerAllocatesNothingAndAStoppedOneIsLetGo(t *testing.T) {
	each(t, scheduler, func(t *testing.T, r *rig) {
		fn, held := tracked()
		reusable := timer.NewTimer(r, fn)
		check.Equal(t, "allocations", 0, allocations(func() {
			reusable.Reset(time.Hour)
			reusable.Reset(day)
			reusable.Reset(time.Second)
			reusable.Stop()
		}))
		check.Equal(t, "its callback is held", false, held())
	})
}

// Guarantee 6.
func TestNewTimerRefusesNil(t *testing.T) {
	check.Panics(t, "nil", func() { timer.NewTimer(nil, nothing) })
	check.Panics(t, "nil", func() { timer.NewTimer(timer.NewManager(), nil) })
}

// Each Reset that reports false makes a run owed, which a run or a true Stop pays.
//
// Guarantee 18.
func TestRacingCallsOnATimerAccountForEveryRun(t *testing.T) {
	each(t, realTime, func(t *testing.T, r *rig) {
		r.background()
		var owed atomic.Int64
		shared := timer.NewTimer(r.Scheduler, func() { owed.Add(-1) })
		for round := range uint64(50) {
			var callers sync.WaitGroup
			for seed := range uint64(3) {
				callers.Go(func() {
					random := rand.New(rand.NewPCG(round, seed))
					for range 200 {
						switch choice := random.IntN(4); {
						case choice == 0 && shared.Stop():
							owed.Add(-1)
						case choice > 0 && !shared.Reset(time.Duration(random.IntN(3000))):
							owed.Add(1)
						}
					}
				})
			}
			callers.Wait()
			check.Eventually(t, "every run that is owed, and no other", func() bool { return owed.Load() == 0 && r.Len() == 0 })
		}
	})
}

// interrupted is a Manager that lets a test act just after a call of its own,
// as another goroutine or the driver might.
type interrupted struct {
	*timer.Manager
	after func() // if not nil, it runs once
}

func (s *interrupted) interrupt() {
	if after := s.after; after != nil {
		s.after = nil
		after()
	}
}

func (s *interrupted) RunAt(when timer.Timestamp, fn func()) timer.ID {
	defer s.interrupt()
	return s.Manager.RunAt(when, fn)
}

func (s *interrupted) ResetAt(id timer.ID, when timer.Timestamp) bool {
	defer s.interrupt()
	return s.Manager.ResetAt(id, when)
}

func (s *interrupted) Cancel(id timer.ID) bool {
	defer s.interrupt()
	return s.Manager.Cancel(id)
}

// The first call is held up in the middle of moving the alarm, while two more
// things happen. Every combination must end as if they had come one by one.
//
// Guarantee 18.
func TestWhateverOvertakesAMoveOfTheAlarmHolds(t *testing.T) {
	const stop, pass time.Duration = -1, -2 // The others are delays for Reset.
	steps := []time.Duration{stop, pass, 0, time.Second, time.Hour}
	play := func(script []time.Duration, overtake bool) (log []string) {
		m, r := manual(t)
		s := &interrupted{Manager: m}
		reusable := timer.NewTimer(s, func() { log = append(log, fmt.Sprint("ran at ", m.Now())) })
		do := func(step time.Duration) {
			switch step {
			case stop:
				log = append(log, fmt.Sprint("Stop ", reusable.Stop()))
			case pass:
				m.RunExpired()
			default:
				log = append(log, fmt.Sprint("Reset ", step, " ", reusable.Reset(step)))
			}
		}
		do(script[0])
		rest := sync.OnceFunc(func() {
			do(script[2])
			do(script[3])
		})
		if overtake {
			s.after = rest
		}
		do(script[1])
		s.after = nil
		rest()
		log = append(log, fmt.Sprint("timers: ", m.Len()))
		r.clock.AdvanceAndRun(day, m)
		slices.Sort(log)
		return log
	}
	for _, before := range []time.Duration{stop, time.Minute} {
		for _, first := range []time.Duration{stop, 0, time.Second} {
			for _, second := range steps {
				for _, third := range steps {
					if second == 0 && third == pass {
						continue // The held call may still be on its way to set the alarm for that.
					}
					script := []time.Duration{before, first, second, third}
					check.Equal(t, fmt.Sprint("script ", script), play(script, false), play(script, true))
				}
			}
		}
	}
}

// Guarantee 18.
func TestAnAlarmThatHasRungCannotRunATimerThatChangedMeanwhile(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*timer.Timer) bool
		want   []string
	}{
		"Stop":           {(*timer.Timer).Stop, nil},
		"Reset":          {func(t *timer.Timer) bool { return t.Reset(time.Hour) }, []string{"T+1h0m0s"}},
		"Stop and Reset": {func(t *timer.Timer) bool { return t.Stop() && !t.Reset(time.Hour) }, []string{"T+1h0m0s"}},
	} {
		m, r := manual(t)
		reusable := timer.NewTimer(m, func() { r.note(m.Now().String())() })
		reusable.Reset(0)
		rung := m.AppendExpired(nil)[0]
		check.Equal(t, name+" prevented the run", true, c.change(reusable))
		rung()
		r.clock.AdvanceAndRun(day, m)
		r.ran(c.want...)
		check.Equal(t, "Len", 0, m.Len())
	}
}
