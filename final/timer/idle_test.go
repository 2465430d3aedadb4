package timer_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/timerlab/final/internal/usage"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func idleManager() (*timer.Manager, *timer.ManualClock) {
	clock := timer.NewManualClock()
	return timer.NewManager(timer.WithClock(clock)), clock
}

// idleModel is an IdleSet beside the plainest thing that could replace it: the
// time at which each member was last seen.
type idleModel struct {
	t        *testing.T
	random   *rand.Rand
	clock    timer.Clock
	timeout  time.Duration
	set      *timer.IdleSet[int]
	handles  []*timer.Idle[int]
	lastSeen map[int]timer.Timestamp
	stalled  timer.Timestamp // when the driver last came back from a stall
	expired  int
}

func (m *idleModel) act() {
	choice := m.random.IntN(10)
	if choice < 2 || m.handles == nil {
		m.lastSeen[len(m.handles)] = m.clock.Now()
		m.handles = append(m.handles, m.set.Add(len(m.handles)))
		return
	}
	i := len(m.handles) - 1 - m.random.IntN(min(len(m.handles), 20))
	_, member := m.lastSeen[i]
	if choice == 2 {
		check.Equal(m.t, "Stop", member, m.handles[i].Stop())
		delete(m.lastSeen, i)
		return
	}
	check.Equal(m.t, "Touch", member, m.handles[i].Touch())
	if member {
		m.lastSeen[i] = m.clock.Now()
	}
}

func (m *idleModel) onIdle(i int) {
	seen, member := m.lastSeen[i]
	check.Equal(m.t, "onIdle was given a member", true, member)
	check.NotEarly(m.t, "onIdle", m.timeout, m.clock.Now().Sub(seen))
	delete(m.lastSeen, i)
	m.expired++
	m.act()
}

func (m *idleModel) noneIsLate() {
	for i, seen := range m.lastSeen {
		waited := min(m.clock.Now().Sub(seen), m.clock.Now().Sub(m.stalled))
		if late := waited - m.timeout; late >= max(m.timeout/32, 1) {
			m.t.Fatalf("member %d is %v late", i, late)
		}
	}
}

// Guarantee 12.
func TestAnIdleSetAgreesWithItsModel(t *testing.T) {
	for seed, timeout := range []time.Duration{1, 31, 64, 127, 1000, ms + 1, 7 * time.Second, 30 * day} {
		t.Run(fmt.Sprint(timeout), func(t *testing.T) {
			timers, clock := idleManager()
			m := &idleModel{t: t, random: rand.New(rand.NewPCG(12, uint64(seed))), clock: clock, timeout: timeout, lastSeen: map[int]timer.Timestamp{}}
			m.set = timer.NewIdleSet(timers, timeout, m.onIdle)
			upTo := func(d time.Duration) time.Duration { return time.Duration(m.random.Int64N(int64(d) + 2)) }
			for range 10_000 {
				switch choice := m.random.IntN(200); {
				case choice == 0:
					clock.Advance(upTo(3 * timeout))
					m.stalled = clock.Now()
					m.act()
				case choice == 1:
					clock.AdvanceAndRun(upTo(3*timeout), timers)
				case choice < 100:
					clock.AdvanceAndRun(upTo(timeout/16), timers)
				default:
					m.act()
				}
				m.noneIsLate()
				check.Equal(t, "members and timers", [2]int{len(m.lastSeen), min(len(m.lastSeen), 1)}, [2]int{m.set.Len(), timers.Len()})
			}
			check.Equal(t, "hundreds expired", true, m.expired > 200)
		})
	}
}

// Guarantee 12.
func TestAnIdleSetWorksOnEveryScheduler(t *testing.T) {
	each(t, scheduler, func(t *testing.T, r *rig) {
		const timeout = 5 * ms
		var touched timer.Timestamp
		set := timer.NewIdleSet(r.Scheduler, timeout, func(name string) {
			check.NotEarly(t, name, timeout, r.Now().Sub(touched))
			r.note(name)()
		})
		kept, stopped := set.Add("kept"), set.Add("stopped")
		stopped.Stop()
		r.RunAfter(ms, func() { touched = r.Now(); kept.Touch() })
		for set.Len() > 0 {
			r.runFor(timeout)
		}
		r.ran("kept")
		check.Equal(t, "timers", 0, r.Len())
	})
}

// Guarantee 12.
func TestATouchAtTheEndOfAStallGetsItsWholeTimeout(t *testing.T) {
	timers, clock := idleManager()
	set := timer.NewIdleSet(timers, time.Minute, func(int) {})
	member := set.Add(0)
	clock.Advance(time.Hour)
	member.Touch()
	clock.AdvanceAndRun(time.Minute-1, timers)
	check.Equal(t, "members just before the timeout", 1, set.Len())
	clock.AdvanceAndRun(time.Minute/32, timers)
	check.Equal(t, "members after it", 0, set.Len())
}

// Guarantee 12.
func TestAPanicInOnIdleLosesAndDelaysNoOtherMember(t *testing.T) {
	timers, clock := idleManager()
	var got []int
	set := timer.NewIdleSet(timers, time.Minute, func(i int) { got = append(got, i); panic("boom") })
	for i := range 3 {
		set.Add(i)
	}
	check.Panics(t, "boom", func() { clock.AdvanceAndRun(time.Hour, timers) })
	for range 2 {
		check.Panics(t, "boom", func() { timers.RunExpired() })
	}
	slices.Sort(got)
	check.Equal(t, "expired", []int{0, 1, 2}, got)
	check.Equal(t, "timers", 0, timers.Len())
}

// Guarantee 12.
func TestOnIdleCanSaveAMemberThatIsDueWithIt(t *testing.T) {
	for name, save := range map[string]func(*timer.Idle[int]) bool{"Touch": (*timer.Idle[int]).Touch, "Stop": (*timer.Idle[int]).Stop} {
		timers, clock := idleManager()
		var pair [2]*timer.Idle[int]
		var answers []bool
		set := timer.NewIdleSet(timers, time.Minute, func(i int) { answers = append(answers, save(pair[i]), save(pair[1-i])) })
		pair[0], pair[1] = set.Add(0), set.Add(1)
		clock.AdvanceAndRun(2*time.Minute, timers)
		check.Equal(t, name+" on itself and on the other", []bool{false, true}, answers)
	}
}

// Guarantee 12.
func TestAnIdleSetTicks64TimesATimeout(t *testing.T) {
	timers, clock := idleManager()
	member := timer.NewIdleSet(timers, 64*time.Second, func(int) {}).Add(0)
	ticks := 0
	for range 3 * 64 {
		member.Touch()
		ticks += clock.AdvanceAndRun(time.Second, timers)
	}
	check.Equal(t, "ticks in three timeouts", 3*64, ticks)
}

// Guarantee 12.
func TestStopAllReturnsEveryMemberThatOnIdleDidNotGet(t *testing.T) {
	const members = 2000
	timers, clock := idleManager()
	var ended []int
	var set *timer.IdleSet[int]
	set = timer.NewIdleSet(timers, time.Minute, func(i int) {
		ended = append(ended, i)
		if len(ended) == 500 { // In the middle of a crowd's expiry.
			ended = append(ended, set.StopAll()...)
		}
	})
	var handles []*timer.Idle[int]
	var want []int
	for i := range members {
		handles, want = append(handles, set.Add(i)), append(want, i)
		handles[i/3].Touch()
		clock.AdvanceAndRun(5*ms, timers)
	}
	clock.AdvanceAndRun(time.Hour, timers)
	slices.Sort(ended)
	check.Equal(t, "values", want, ended)
	for _, m := range handles {
		check.Equal(t, "Touch or Stop", false, m.Touch() || m.Stop())
	}
	check.Equal(t, "members, timers and a second StopAll", []int{0, 0, 0}, []int{set.Len(), timers.Len(), len(set.StopAll())})

	set.Add(-1)
	clock.AdvanceAndRun(time.Hour, timers)
	check.Equal(t, "a later member expires", []int{-1}, ended[members:])
}

// Guarantee 12.
func TestAnEndedMemberLetsGoOfItsValue(t *testing.T) {
	timers, clock := idleManager()
	set := timer.NewIdleSet(timers, time.Minute, func(func()) {})
	first, firstHeld := tracked()
	second, secondHeld := tracked()
	stopped, expired := set.Add(first), set.Add(second)
	stopped.Stop()
	check.Equal(t, "held after Stop, and while a member", []bool{false, true}, []bool{firstHeld(), secondHeld()})
	clock.AdvanceAndRun(time.Hour, timers)
	check.Equal(t, "held after onIdle", false, secondHeld())
	runtime.KeepAlive([]*timer.Idle[func()]{stopped, expired})
}

// Guarantee 12.
func TestIdleChurnDoesNotGrowTheHeap(t *testing.T) {
	for _, step := range []time.Duration{0, time.Second} {
		timers, clock := idleManager()
		set := timer.NewIdleSet(timers, time.Minute, func(int) { t.Error("a member expired") })
		resident, ended := set.Add(0), set.Add(0)
		clock.AdvanceAndRun(time.Second, timers)
		ended.Stop()
		before := usage.Heap()
		for range 30_000 {
			set.Add(0).Stop()
			resident.Touch()
			clock.AdvanceAndRun(step, timers)
		}
		if grown := usage.Heap() - before; grown > 300_000 {
			t.Errorf("in steps of %v, the heap grew by %d bytes", step, grown)
		}
		check.Equal(t, "Stop", []bool{true, false}, []bool{resident.Stop(), ended.Stop()})
	}
}

// Guarantee 12.
func TestTheLargestIdleTimeoutNeverPasses(t *testing.T) {
	timers, clock := idleManager()
	set := timer.NewIdleSet(timers, forever, func(int) {})
	set.Add(0)
	clock.AdvanceAndRun(forever, timers)
	check.Equal(t, "members", 1, set.Len())
}

// Guarantee 12.
func TestNewIdleSetRefusesBadArguments(t *testing.T) {
	timers, onIdle := timer.NewManager(), func(int) {}
	check.Panics(t, "nil scheduler", func() { timer.NewIdleSet(nil, ms, onIdle) })
	check.Panics(t, "callback", func() { timer.NewIdleSet[int](timers, ms, nil) })
	check.Panics(t, "must be positive", func() { timer.NewIdleSet(timers, 0, onIdle) })
	check.Panics(t, "must be positive", func() { timer.NewIdleSet(timers, -ms, onIdle) })
}

// Guarantee 12.
func TestOnAClosedSchedulerMembersStayUntilTheyAreStopped(t *testing.T) {
	timers, clock := idleManager()
	set := timer.NewIdleSet(timers, time.Minute, func(int) { t.Error("a member expired") })
	before := set.Add(0)
	check.OK(t, timers.Close())
	for _, m := range []*timer.Idle[int]{before, set.Add(1)} {
		clock.AdvanceAndRun(time.Hour, timers)
		check.Equal(t, "Touch, Stop, Touch", []bool{true, true, false}, []bool{m.Touch(), m.Stop(), m.Touch()})
	}
	check.Equal(t, "members", 0, set.Len())
}

// Guarantee 12.
func TestTouchAndStopTellTheTruthWhileMembersExpire(t *testing.T) {
	each(t, realTime, func(t *testing.T, r *rig) {
		const timeout = 100 * time.Microsecond
		r.background()
		set := timer.NewIdleSet(r.Scheduler, timeout, func(expired chan timer.Timestamp) { expired <- r.Now() })
		var workers sync.WaitGroup
		for seed := range uint64(4) {
			workers.Go(func() {
				random := rand.New(rand.NewPCG(12, seed))
				dawdle := func() {
					for end := r.Now().Add(time.Duration(random.Int64N(int64(2 * timeout)))); r.Now().Before(end); {
						runtime.Gosched()
					}
				}
				// One channel serves all its members, so a stray expiry shows as an early one.
				expired := make(chan timer.Timestamp, 1000)
				for range 100 {
					seen, m := r.Now(), set.Add(expired)
					for range 2 {
						dawdle()
						if now := r.Now(); m.Touch() {
							seen = now
						}
					}
					dawdle()
					if random.IntN(2) == 0 && m.Stop() {
						continue
					}
					select {
					case at := <-expired:
						if at.Sub(seen) < timeout {
							t.Errorf("expired %v after a Touch", at.Sub(seen))
						}
					case <-time.After(patience):
						t.Error("a member was lost")
						return
					}
				}
			})
		}
		workers.Wait()
		check.Equal(t, "members and timers", 0, set.Len()+r.Len())
	})
}

// Guarantee 16.
func TestStatsNamesOnIdleAndNotTheSetsOwnCallback(t *testing.T) {
	timers, clock := idleManager()
	var running string
	set := timer.NewIdleSet(timers, time.Minute, func(int) { running = timers.Stats().Running })
	set.Add(0)
	clock.AdvanceAndRun(2*time.Minute, timers)
	if !strings.Contains(running, t.Name()) {
		t.Errorf("Stats named %q, want this test's function", running)
	}
}

// untouchable is a Scheduler that panics at any call, once it is emptied.
type untouchable struct{ timer.Scheduler }

// Guarantee 12.
func TestTouchAllocatesNothingAndLeavesTheSchedulerAlone(t *testing.T) {
	timers, clock := idleManager()
	s := &untouchable{timers}
	set := timer.NewIdleSet(s, time.Minute, func(int) {})
	members := []*timer.Idle[int]{set.Add(0), set.Add(1)}
	clock.AdvanceAndRun(time.Second, timers)
	s.Scheduler = nil
	// AllocsPerRun makes one call to warm up, and then the one that it counts.
	allocated := testing.AllocsPerRun(1, func() { members[0].Touch(); members[0].Touch(); members = members[1:] })
	check.Equal(t, "allocations", 0, allocated)
}

func BenchmarkIdleTouch(b *testing.B) {
	for _, n := range []int{1000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			timers, clock := idleManager()
			set := timer.NewIdleSet(timers, time.Minute, func(int) {})
			members := make([]*timer.Idle[int], n)
			for i := range members {
				members[i] = set.Add(i)
			}
			// Each member is touched about 30 times a timeout, and the ticks are counted.
			for i, random := 1, rand.New(rand.NewPCG(12, 12)); b.Loop(); i++ {
				members[random.IntN(n)].Touch()
				if i == n/2 {
					clock.AdvanceAndRun(time.Second, timers)
					i = 0
				}
			}
		})
	}
}

func BenchmarkIdleAddAndStop(b *testing.B) {
	set := timer.NewIdleSet(timer.NewManager(), time.Minute, func(int) {})
	set.Add(0)
	for b.Loop() {
		set.Add(1).Stop()
	}
}

func BenchmarkIdleAddAndExpire(b *testing.B) {
	timers, clock := idleManager()
	set := timer.NewIdleSet(timers, time.Minute, func(int) {})
	for b.Loop() {
		set.Add(0)
		if set.Len() == 100_000 {
			clock.AdvanceAndRun(time.Hour, timers)
		}
	}
}
