package eventloop_test

import (
	"maps"
	"testing"
	"time"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/internal/work"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// saturate watches more descriptors than a turn's budget. They are always ready,
// and each event calls fn.
func (r *rig) saturate(fn func()) (perTurn int) {
	for range 2 {
		for _, fd := range duplicates(r.t, readable(r.t), 300) {
			r.watch(fd, eventloop.Readable, func(eventloop.Events) { fn() })
			perTurn++
		}
	}
	return perTurn
}

// Guarantee 7.
func TestASaturatedLoopKeepsUpWithWhatItsEventsAdd(t *testing.T) {
	kinds := maps.Clone(work.Kinds)
	kinds["tasks"] = func(s timer.Scheduler, _ time.Duration, fn func(timer.Timestamp)) func() {
		return func() { s.(*rig).QueueInLoop(func() { fn(s.Now()) }) }
	}
	for name, kind := range kinds {
		t.Run(name, func(t *testing.T) {
			const turns, fewTurns = 100, 30
			r := newRig(t)
			var added, done, worst, perTurn int
			add := kind(r, 1, func(timer.Timestamp) { done++ })
			perTurn = r.saturate(func() {
				add()
				added++
				worst = max(worst, added-done)
				if added == turns*perTurn {
					r.Quit()
				}
			})
			r.run()
			if worst > fewTurns*perTurn {
				t.Errorf("the backlog reached %d turns' work", worst/perTurn)
			}
		})
	}
}

// Nothing is added here: each turn's I/O just takes longer than many budgets of timers.
//
// Guarantee 7.
func TestSlowIODoesNotSpreadACrowdOverManyTurns(t *testing.T) {
	const budgets = 100
	r := newRig(t)
	for range budgets * 256 {
		r.RunAfter(0, nothing)
	}
	r.RunAfter(0, r.Quit)
	turns := 0
	r.watch(readable(t), eventloop.Readable, func(eventloop.Events) {
		turns++
		time.Sleep(20 * ms)
	})
	r.run()
	check.Equal(t, "it took fewer turns than budgets", true, turns < budgets/2)
}

// Guarantee 10.
func TestALoopThatIsCatchingUpStillStopsWithinItsBudget(t *testing.T) {
	const timers, quitAt = 20_000, 1000
	r := newRig(t)
	ran := 0
	for range timers {
		r.RunAfter(0, func() {
			ran++
			if ran == quitAt {
				r.Quit()
			}
		})
	}
	r.saturate(func() { // This makes the timers owed more than all of them.
		for range 20 {
			r.RunAfter(day, nothing)
		}
	})
	r.run()
	check.Equal(t, "more than 256 ran after Quit", false, ran > quitAt+256)
}

// The pauses are short here, beside the timers that they add.
//
// Guarantee 7.
func TestCostlyTimersFromCheapEventsStayWithinAFewTurns(t *testing.T) {
	r := newRig(t)
	var added, done, worst, perTurn int
	perTurn = r.saturate(func() {
		r.RunAfter(0, func() {
			for end := r.Now().Add(20 * time.Microsecond); r.Now().Before(end); {
			}
			done++
		})
		added++
		worst = max(worst, added-done)
	})
	r.turns(15)
	check.Equal(t, "the backlog passed five turns' work", false, worst > 5*perTurn)
}

// Guarantee 7.
func TestATimerThatReaddsItselfRunsOnceATurnWhileACrowdIsCaughtUp(t *testing.T) {
	r := newRig(t)
	set := timer.NewIdleSet(r, 1, func(int) {})
	for range 10 * crowd {
		set.Add(0)
	}
	turns, runs := 0, 0
	r.watch(readable(t), eventloop.Readable, func(eventloop.Events) {
		turns++
		time.Sleep(ms)
	})
	var again func()
	again = func() {
		runs++
		r.RunAt(timer.Timestamp{}, again)
	}
	r.RunAt(timer.Timestamp{}, again)
	r.turns(10)
	check.Equal(t, "its runs", turns, runs)
}

// Limit: watches.
func TestOneFileTakesOnly500WatchesAndSaysSo(t *testing.T) {
	r := newRig(t)
	fds := duplicates(t, readable(t), 501)
	for _, fd := range fds[:500] {
		r.watch(fd, eventloop.Readable, ignore)
	}
	_, err := r.Watch(fds[500], eventloop.Readable, ignore)
	if err == nil {
		t.Skip("this kernel allows more")
	}
	check.Error(t, "500 watches", err)
}
