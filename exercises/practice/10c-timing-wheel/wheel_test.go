package wheel_test

import (
	"cmp"
	"math"
	"slices"
	"testing"
	"time"

	wheel "example.com/timerlab/exercises/practice/10c-timing-wheel"
	"example.com/timerlab/exercises/practice/internal/crowd"
	"example.com/timerlab/exercises/practice/internal/diary"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/exercises/practice/internal/simulated"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const ms, tick = time.Millisecond, 10 * time.Millisecond

type rig struct {
	*wheel.Wheel
	*diary.Diary
	driver *simulated.Manager
}

func newRig(t *testing.T, buckets int) rig {
	m := simulated.New()
	return rig{wheel.New(m, tick, buckets), diary.New(t, m.Elapsed), m}
}

// add adds entries that are named after their delays.
func (r rig) add(delays ...time.Duration) {
	for _, d := range delays {
		r.After(d, r.Func("after "+d.String()))
	}
}

//timerlab:core
func TestDeadlinesRoundUpToATick(t *testing.T) {
	r := newRig(t, 8)
	r.add(0, -time.Hour, 10*ms, 10*ms+1)
	r.driver.RunUntil(107 * ms)
	r.Want("a tick is 10ms (rules 1 and 3)",
		"after 0s at 10ms", "after -1h0m0s at 10ms", "after 10ms at 10ms", "after 10.000001ms at 20ms")
	r.add(3*ms, 10*ms)
	r.driver.RunUntil(time.Second)
	r.Want("two entries are added at 107ms, and ticks still count from New (rule 1)", "after 3ms at 110ms", "after 10ms at 120ms")
}

//timerlab:core
func TestLongDelaysWaitForTheirLap(t *testing.T) {
	r := newRig(t, 4)
	r.add(100*ms, 60*ms, 20*ms, 40*ms)
	check.Equal(t, "ticks 10, 6, 2 and 4, on 4 buckets (rule 2): Slots", []int{1, 0, 3, 0}, r.Slots())
	r.driver.RunUntil(25 * ms)
	check.Equal(t, "buckets keep their numbers as the cursor moves (rule 2): Slots at 25ms", []int{1, 0, 2, 0}, r.Slots())
	r.add(math.MaxInt64)
	r.driver.RunUntil(time.Second)
	r.Want("one lap is 40ms, and the largest delay is added at 25ms (rule 1)",
		"after 20ms at 20ms", "after 40ms at 40ms", "after 60ms at 60ms", "after 100ms at 100ms")
}

func TestCancelEmptiesTheBucket(t *testing.T) {
	r := newRig(t, 4)
	a, b := r.After(tick, r.Func("a")), r.After(tick, r.Func("b"))
	r.After(tick, r.Func("c"))
	r.After(tick, r.Func("d"))
	check.Equal(t, "Cancel reports whether the entry was waiting (rule 4): twice for one", []bool{true, false}, []bool{r.Cancel(a), r.Cancel(a)})
	check.Equal(t, "a cancelled entry leaves at once (rule 4): Slots", []int{0, 3, 0, 0}, r.Slots())
	r.driver.RunUntil(time.Second)
	r.Want("a is cancelled, and the others keep their order (rules 3 and 4)", "b at 10ms", "c at 10ms", "d at 10ms")
	check.Equal(t, "an entry that has run is not waiting (rule 4): Cancel", false, r.Cancel(b))
}

func TestALateDriverCatchesUp(t *testing.T) {
	r := newRig(t, 4)
	r.add(50*ms, 20*ms, 10*ms, 100*ms)
	r.driver.StallUntil(95 * ms)
	r.add(12 * ms)
	r.driver.RunExpired()
	r.Want("the driver sleeps until 95ms: its first pass (rule 5)", "after 10ms at 95ms", "after 20ms at 95ms", "after 50ms at 95ms")
	r.driver.RunUntil(time.Second)
	r.Want("the 12ms entry was added at 95ms, before that pass (rules 1 and 5)", "after 100ms at 100ms", "after 12ms at 110ms")
}

func TestASlowCallbackMovesNoTick(t *testing.T) {
	r := newRig(t, 4)
	r.After(tick, r.Func("a", func() { r.driver.Clock.Advance(4 * ms) }))
	r.add(20 * ms)
	r.driver.RunUntil(time.Second)
	r.Want("a tick is 10ms, and a takes 4ms (rule 5)", "a at 10ms", "after 20ms at 20ms")
}

func TestACallbackMayCancel(t *testing.T) {
	r := newRig(t, 4)
	var a, b *wheel.Entry
	a = r.After(tick, r.Func("a", func() {
		r.Note("Cancel(a) = %v, Cancel(b) = %v, Slots = %v", r.Cancel(a), r.Cancel(b), r.Slots())
	}))
	b = r.After(tick, r.Func("b"))
	r.After(tick, r.Func("c"))
	r.driver.RunUntil(time.Second)
	r.Want("a cancels itself and b, in the tick that they share with c (rules 4 and 6)",
		"a at 10ms", "Cancel(a) = false, Cancel(b) = true, Slots = [0 1 0 0] at 10ms", "c at 10ms")
}

func TestACallbackMayAdd(t *testing.T) {
	r := newRig(t, 4)
	r.After(tick, r.Func("a", func() { r.add(40*ms, 0) }))
	r.driver.RunUntil(tick)
	check.Equal(t, "one timer while entries wait (rules 6 and 7): timers after a callback has added two", 1, r.driver.Len())
	r.driver.RunUntil(time.Second)
	r.Want("a adds an entry for a whole lap later, and one with no delay (rules 1 and 6)",
		"a at 10ms", "after 0s at 20ms", "after 40ms at 50ms")
}

func TestOneTimerAndOnlyWhileEntriesWait(t *testing.T) {
	r := newRig(t, 4)
	check.Equal(t, "an empty wheel has no timer (rule 7): timers when new", 0, r.driver.Len())
	r.add(50 * ms)
	before := r.driver.Scheduled
	r.add(30*ms, 10*ms, 70*ms)
	check.Equal(t, "entries share one timer (rule 7): timers for four", 1, r.driver.Len())
	check.Equal(t, "entries share one timer (rule 7): timers added after the first entry", 0, r.driver.Scheduled-before)
	r.driver.RunUntil(70 * ms)
	check.Equal(t, "an empty wheel has no timer (rule 7): timers once all have run", 0, r.driver.Len())
	r.Cancel(r.After(tick, func() {}))
	check.Equal(t, "an empty wheel has no timer (rule 7): timers once the last is cancelled", 0, r.driver.Len())
}

func TestAWheelMayBeOfAnySize(t *testing.T) {
	for _, size := range []struct {
		what  string
		apart time.Duration
	}{{"one tick", 0}, {"a tick each", tick}} {
		r := newRig(t, crowd.Size)
		check.Equal(t, "a wheel may have any number of buckets (rules 2 and 8): the length of Slots", crowd.Size, len(r.Slots()))
		var ran crowd.Roll
		for i := range crowd.Size {
			r.After(tick+time.Duration(i)*size.apart, ran.Func(i))
		}
		r.driver.StallUntil(tick + crowd.Size*size.apart)
		r.driver.RunExpired()
		ran.Want(t, "many entries have "+size.what+", and all are due (rules 3, 5 and 8): those that run in one pass", crowd.All())
	}
}

func TestAnEntryMayWaitAnyNumberOfLaps(t *testing.T) {
	const delay = crowd.Lifetime * tick
	r := newRig(t, 1)
	r.After(delay, r.Func("a"))
	r.driver.RunUntil(delay)
	r.Want("the wheel has one bucket, and a is many laps away (rule 1)", "a at "+delay.String())
}

func TestWheelsMayShareAScheduler(t *testing.T) {
	r := newRig(t, 4)
	wheel.New(r.driver, 25*ms, 4).After(50*ms, r.Func("the other's"))
	r.add(20 * ms)
	r.driver.RunUntil(time.Second)
	r.Want("another wheel has an entry for 50ms (rule 8)", "after 20ms at 20ms", "the other's at 50ms")
}

func TestItAgreesWithASortedList(t *testing.T) {
	// An entry with the largest delay has this for its tick, and may be in any bucket.
	const never = math.MaxInt64
	type entry struct {
		name int
		tick int64
	}
	model.CheckSideBySide(t, 400, "rule 8", func(r *model.Run) {
		tick, buckets := model.Between(r, 1, model.Year/2), model.OneOf(r, 1, 2, 3, 16)
		m := simulated.New()
		w := wheel.New(m, tick, buckets)
		r.Did("a tick of %v, and %d buckets", tick, buckets)
		var handles []*wheel.Entry
		var waiting []entry
		var resumed time.Duration // when the driver last came back
		while := func(ticks int) time.Duration { return max(r.Times(0, ticks, tick)+r.Times(-1, 1, time.Nanosecond), 0) }

		look := func() {
			want := make([]int, buckets)
			for _, e := range waiting {
				if e.tick == never {
					return
				}
				want[e.tick%int64(buckets)]++
			}
			check.Equal(t, "rules 2 and 4: Slots", want, w.Slots())
		}
		cancel := func() {
			if len(handles) > 0 {
				i, before := r.IntN(len(handles)), len(waiting)
				r.Did("Cancel(E%d)", i)
				waiting = slices.DeleteFunc(waiting, func(e entry) bool { return e.name == i })
				check.Equal(t, "rule 4: Cancel", len(waiting) < before, w.Cancel(handles[i]))
			}
		}
		var add func()
		add = func() {
			d := model.OneOf(r, while(2), while(2), while(8), model.Between(r, 0, 4*tick), model.Between(r, 0, 100*model.Year), -model.Between[time.Duration](r, 0, math.MaxInt64)-1)
			e := entry{len(handles), int64((m.Elapsed() + max(d, 1) + tick - 1) / tick)}
			if r.IntN(20) == 0 {
				d, e.tick = math.MaxInt64, never
			}
			r.Did("at %v, After(%v) as E%d", m.Elapsed(), d, e.name)
			handles = append(handles, w.After(d, func() {
				r.Did("E%d runs at %v", e.name, m.Elapsed())
				check.Equal(t, "rules 3 and 4: it is the entry to run next", true, len(waiting) > 0 && waiting[0] == e)
				check.Equal(t, "rules 1 and 5: when it runs", max(time.Duration(e.tick)*tick, resumed), m.Elapsed())
				waiting = waiting[1:]
				r.Sometimes(add, cancel, look)
			}))
			waiting = append(waiting, e)
			slices.SortStableFunc(waiting, func(a, b entry) int { return cmp.Compare(a.tick, b.tick) })
		}
		r.Mix(add, add, cancel, look, func() {
			m.Clock.Advance(while(6))
			resumed = m.Elapsed()
			r.Did("the driver is stalled until %v", resumed)
		}, func() {
			end := m.Elapsed() + while(3)
			r.Did("the driver runs until %v", end)
			m.RunUntil(end)
			check.Equal(t, "rules 1 and 5: an entry's tick has come, and it has not run", false, len(waiting) > 0 && waiting[0].tick <= int64(end/tick))
			check.Equal(t, "rule 7: timers", min(len(waiting), 1), m.Len())
		})
	})
}
