package budget_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	budget "example.com/timerlab/exercises/practice/04b-batch-on-a-budget"
	"example.com/timerlab/exercises/practice/internal/crowd"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/exercises/practice/internal/timeline"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
)

const ms = time.Millisecond

type rig struct {
	*timeline.Timeline
	t *testing.T
	q *budget.Queue
}

func newRig(t *testing.T, n int) rig {
	l := timeline.New(t)
	return rig{l, t, budget.New(l.Clock, l.Alarm, n)}
}

func (r rig) add(name string, at, interval time.Duration, then ...func()) {
	check.OK(r.t, r.q.Add(r.Timer(name, at, interval, then...)))
}

// batch calls HandleRead once, after d has passed.
func (r rig) batch(d time.Duration) {
	r.t.Helper()
	r.Clock.Advance(d)
	check.OK(r.t, r.q.HandleRead())
}

func (r rig) expectAlarm(rule, want string) {
	r.t.Helper()
	got := "off"
	if when, armed := r.Alarm.When(); armed && when <= r.Clock.Now() {
		got = "ringing"
	} else if armed {
		got = "set for " + when.Sub(clock.Start).String()
	}
	check.Equal(r.t, rule+": the alarm", want, got)
}

func TestABatchIsWhatIsDueWithinTheBudget(t *testing.T) {
	const rule = "rule 1: a batch is what is due, within the budget: a budget of 2, and A, B, C and D due at 8, 9, 10 and 11ms: "
	r := newRig(t, 2)
	for i, name := range []string{"A", "B", "C", "D"} {
		r.add(name, time.Duration(8+i)*ms, 0)
	}
	r.batch(10 * ms)
	r.Want(rule+"the first batch at 10ms", "A at 10ms", "B at 10ms")
	r.batch(0)
	r.Want(rule+"the second batch at 10ms", "C at 10ms")
}

func TestATimerAddedByACallbackWaits(t *testing.T) {
	const rule = "rule 2: the batch is settled before it runs: A and B are due at 10ms, and A adds X, due at 5ms: "
	r := newRig(t, 4)
	r.add("A", 10*ms, 0, func() { r.add("X", 5*ms, 0) })
	r.add("B", 10*ms, 0)
	r.batch(10 * ms)
	r.Want(rule+"the first batch", "A at 10ms", "B at 10ms")
	r.batch(0)
	r.Want(rule+"the second batch", "X at 10ms")
}

func TestATimerThatFallsDueMeanwhileWaits(t *testing.T) {
	const rule = "rule 2: the batch is settled before it runs: A runs from 10 to 15ms, and B is due at 12ms: "
	r := newRig(t, 4)
	r.add("A", 10*ms, 0, func() { r.Clock.Advance(5 * ms) })
	r.add("B", 12*ms, 0)
	r.batch(10 * ms)
	r.Want(rule+"the first batch", "A at 10ms")
	r.batch(0)
	r.Want(rule+"the second batch", "B at 15ms")
}

func TestTimersBeyondTheBudgetKeepTheirPlaces(t *testing.T) {
	r := newRig(t, 1)
	r.add("A", 10*ms, 0, func() { r.add("D", 10*ms, 0) })
	r.add("B", 10*ms, 0)
	r.add("C", 10*ms, 0)
	r.RunFor(time.Second, r.q.HandleRead)
	r.Want("rules 3 and 5: timers beyond the budget run next, in order: a budget of 1; A, B and C are due at 10ms, and so is D, which A adds",
		"A at 10ms", "B at 10ms", "C at 10ms", "D at 10ms")
}

func TestARepeaterRestartsFromTheStartOfItsBatch(t *testing.T) {
	r := newRig(t, 4)
	r.add("A", 9*ms, 0, func() { r.Clock.Advance(2 * ms) })
	r.add("R", 10*ms, 10*ms, func() { r.Clock.Advance(ms) })
	r.batch(13 * ms)
	r.RunFor(10*ms, r.q.HandleRead)
	r.Want("rule 4: a repeater restarts from the start of its batch: one that begins at 13ms, with slow callbacks; R repeats every 10ms",
		"A at 13ms", "R at 15ms", "R at 23ms")
}

func TestTheAlarmIsSetForTheEarliestTimerLeft(t *testing.T) {
	const rule = "rule 5: the alarm is read, and set for the earliest timer left: "
	r := newRig(t, 1)
	r.add("A", 8*ms, 0)
	r.add("B", 9*ms, 0)
	r.add("C", 50*ms, 0)
	r.batch(10 * ms)
	r.expectAlarm(rule+"at 10ms, with B, due at 9ms, beyond the budget", "ringing")
	r.batch(0)
	r.expectAlarm(rule+"with C left, due at 50ms", "set for 50ms")
	check.OK(t, r.Alarm.Reset(r.Clock.Now()))
	r.batch(0)
	r.expectAlarm(rule+"after it rang too soon for C, due at 50ms", "set for 50ms")
	r.batch(40 * ms)
	r.expectAlarm(rule+"with no timer left", "off")
}

// faulty is an alarm that returns the errors it holds.
type faulty struct{ reset, read error }

func (f *faulty) Reset(timestamp.Timestamp) error { return f.reset }
func (f *faulty) Read() error                     { return f.read }

func TestTheAlarmsErrorsComeBack(t *testing.T) {
	l, a, failed := timeline.New(t), &faulty{}, errors.New("the alarm failed")
	q := budget.New(l.Clock, a, 1)
	check.OK(t, q.Add(l.Timer("A", ms, 0)))
	*a = faulty{read: failed}
	check.Equal(t, "rule 6: HandleRead returns the error of the alarm's Read", true, errors.Is(q.HandleRead(), failed))
	*a = faulty{reset: failed}
	check.Equal(t, "rule 6: HandleRead returns the error of the alarm's Reset", true, errors.Is(q.HandleRead(), failed))
}

func TestTheBudgetMayBeLarge(t *testing.T) {
	r := newRig(t, crowd.Size)
	var ran crowd.Roll
	for i := range crowd.Size + 1 {
		check.OK(t, r.q.Add(timer.New(ran.Func(i), clock.Start, 0)))
	}
	r.batch(0)
	ran.Want(t, "rules 1 and 7: a large budget, and one more timer than that due: those that run in one batch", crowd.All())
}

func TestItAgreesWithASortedList(t *testing.T) {
	type entry struct {
		name         string
		at, interval time.Duration
	}
	model.CheckSideBySide(t, 300, "rule 7", func(run *model.Run) {
		limit, unit := model.OneOf(run, 1, 2, 3, math.MaxInt), 2*model.Micros(run, time.Microsecond, model.Year/4)
		r := newRig(t, limit)
		run.Did("a budget of %d", limit)
		var waiting []entry
		var ran []string
		insert := func(e entry) {
			waiting = append(waiting, e)
			slices.SortStableFunc(waiting, func(a, b entry) int { return cmp.Compare(a.at, b.at) })
		}
		pass := func() {
			r.Clock.Advance(run.Times(0, 2, unit))
			run.Did("the clock reads %v", r.Clock.Elapsed())
		}
		added := 0
		var add func()
		add = func() {
			// A repeater comes back between the others' deadlines: the rules leave
			// open which is first, if it ties with a timer that its batch has added.
			added++
			e := entry{fmt.Sprint("T", added), r.Clock.Elapsed() + run.Times(-2, 2, unit), model.OneOf(run, 0, 0, unit*3/2)}
			run.Did("add %s, due at %v, with an interval of %v", e.name, e.at, e.interval)
			insert(e)
			check.OK(t, r.q.Add(timer.New(func() {
				run.Did("%s runs", e.name)
				ran = append(ran, e.name)
				run.Sometimes(add, pass)
			}, clock.Start.Add(e.at), e.interval)))
		}
		run.Mix(add, add, pass, func() {
			now := r.Clock.Elapsed()
			var batch []entry
			for len(waiting) > 0 && waiting[0].at <= now && len(batch) < limit {
				batch = append(batch, waiting[0])
				waiting = waiting[1:]
			}
			run.Did("HandleRead")
			ran = nil
			r.batch(0)
			var want []string
			for _, e := range batch {
				want = append(want, e.name)
				if e.interval > 0 {
					insert(entry{e.name, now + e.interval, e.interval})
				}
			}
			check.Equal(t, "rules 1 to 4: the batch", want, ran)
			switch {
			case len(waiting) == 0:
				r.expectAlarm("rule 5", "off")
			case waiting[0].at <= r.Clock.Elapsed():
				r.expectAlarm("rule 5", "ringing")
			default:
				r.expectAlarm("rules 4 and 5", "set for "+waiting[0].at.String())
			}
		})
	})
}
