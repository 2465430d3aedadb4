package wheel_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	wheel "example.com/timerlab/exercises/practice/10c-timing-wheel"
	"example.com/timerlab/exercises/practice/internal/diary"
	"example.com/timerlab/exercises/practice/internal/simulated"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const ms, tick = time.Millisecond, 10 * time.Millisecond

type rig struct {
	*wheel.Wheel
	*diary.Diary
	driver *simulated.Manager
}

func newRig(t *testing.T, slots int) rig {
	m := simulated.New()
	return rig{wheel.New(m, tick, slots), diary.New(t, m.Elapsed), m}
}

// add adds entries that are named after their delays.
func (r rig) add(delays ...time.Duration) {
	for _, d := range delays {
		r.After(d, r.Func("after "+d.String()))
	}
}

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

func TestLongDelaysWaitForTheirTurn(t *testing.T) {
	r := newRig(t, 4)
	r.add(100*ms, 60*ms, 20*ms, 40*ms)
	check.Equal(t, "ticks 10, 6, 2 and 4, on 4 slots (rule 2): Slots", []int{1, 0, 3, 0}, r.Slots())
	r.driver.RunUntil(25 * ms)
	check.Equal(t, "slots keep their numbers as the hand moves (rule 2): Slots at 25ms", []int{1, 0, 2, 0}, r.Slots())
	r.add(math.MaxInt64)
	r.driver.RunUntil(time.Second)
	r.Want("one turn is 40ms, and the largest delay is added at 25ms (rule 1)",
		"after 20ms at 20ms", "after 40ms at 40ms", "after 60ms at 60ms", "after 100ms at 100ms")
}

func TestCancelEmptiesTheSlot(t *testing.T) {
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
	r.driver.RunUntil(time.Second)
	r.Want("the driver sleeps until 95ms, when the 12ms entry is added (rules 1 and 5)",
		"after 10ms at 95ms", "after 20ms at 95ms", "after 50ms at 95ms", "after 100ms at 100ms", "after 12ms at 110ms")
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
	r.Want("a adds an entry for a whole turn later, and one with no delay (rules 1 and 6)",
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

func TestItAgreesWithASortedList(t *testing.T) {
	type expected struct {
		name  string
		at    time.Duration
		entry *wheel.Entry
	}
	for _, slots := range []int{1, 3, 16} {
		r, random := newRig(t, slots), rand.New(rand.NewPCG(1, uint64(slots)))
		var model []expected
		for step := range 400 {
			now := r.driver.Elapsed()
			where := fmt.Sprintf("%d slots, random step %d, at %v", slots, step, now)
			switch op := random.IntN(5); {
			case op < 2:
				d := time.Duration(random.IntN(200)) * ms
				name := fmt.Sprintf("added at %v for %v, step %d, runs", now, d, step)
				at := (now + max(d, 1) + tick - 1).Truncate(tick)
				model = append(model, expected{name, at, r.After(d, r.Func(name))})
				slices.SortStableFunc(model, func(a, b expected) int { return cmp.Compare(a.at, b.at) })
			case op == 2 && len(model) > 0:
				i := random.IntN(len(model))
				check.Equal(t, where+": an entry that waits can be cancelled (rule 4): Cancel", true, r.Cancel(model[i].entry))
				model = slices.Delete(model, i, i+1)
			default:
				end := now + time.Duration(random.IntN(60))*ms
				if op == 3 {
					r.driver.StallUntil(end)
					now = end
				}
				r.driver.RunUntil(end)
				var want []string
				for ; len(model) > 0 && model[0].at <= end; model = model[1:] {
					want = append(want, fmt.Sprintf("%s at %v", model[0].name, max(model[0].at, now)))
				}
				r.Want(fmt.Sprintf("%s: time passes until %v (rules 1, 3 and 5)", where, end), want...)
			}
		}
	}
}
