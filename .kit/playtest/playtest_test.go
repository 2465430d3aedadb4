package playtest

import (
	"slices"
	"strings"
	"testing"

	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/scenario"
	"example.com/timerlab/.kit/setview"
	"example.com/timerlab/.kit/stage"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// tampered plays a scenario on step 05's queue, changes the first moment that has
// this name, and returns what the check makes of the page.
func tampered(t *testing.T, moment string, change func(*trace.Moment)) error {
	t.Helper()
	script, err := scenario.Read(strings.NewReader(`
		add A 10ms
		add B 12ms
		add C 50ms
		add R every 20ms
		in A: stall 5ms
		in R: cancel R
		cancel C
		run 40ms`))
	check.OK(t, err)
	w := watch(play.Step{Versions: []play.Version{{New: func(*play.Player) play.Queue { return setview.TreeQueue(stage.New()) }}}})
	rec, err := w.step.Play(script)
	check.OK(t, err)
	moments := rec.Scenes[0].Run.Moments
	change(moments[slices.IndexFunc(moments, func(m *trace.Moment) bool { return m.String() == moment })])
	return w.check(rec.Scenes[0])
}

// falsehoods are captions that are not true of their moments.
var falsehoods = map[string][]string{
	"0ms add A": {
		"A waits in timers", "A is now due at 11ms", "A has been cancelled, so it is dropped", "its deadline is 10ms, and not 5ms",
		"the alarm stays at 10ms", "the alarm moves to 11ms", "the alarm is off", "the alarm was due at 10ms",
		"A is waiting, although it was cancelled", "A is waiting, although its turn is over", "A is waiting, although its object is gone",
		"the worker only leaves a function for the loop to run", "the loop is just about to set the alarm",
	},
	"0ms add B": {"the alarm moves to 10ms", "A is due at 10ms, before the alarm", "A is due at 10ms, but the alarm is off"},
	"0ms cancel C": {
		"C leaves timers", "C is not found, and no container changes", "it keeps its place in timers", "it moves from timers to expired",
		"Cancel returns false", "the cancel is lost", "C has not been added yet, so there is nothing to cancel",
		"nothing holds C's object any more, so it is collected",
	},
	"10ms callback A": {
		"B runs on time", "A runs 1ms early", "A runs 1ms late", "A runs, although it was cancelled", "A runs again, although it is a one-shot",
		"A runs, although the thread has not been woken", "A is skipped, for no reason", "the batch is over",
	},
	"15ms stall":      {"the thread has been busy for 4ms"},
	"15ms done":       {"nothing is due", "nothing runs", "the alarm is set for 20ms"},
	"15ms callback B": {"B runs on time", "B runs 3ms late", "B runs 2ms late, at the first chance"},
	"20ms cancel R": {
		"R is not waiting anywhere: it is lost", "R is in expired, so it is noted in activeTimers", "R stays in expired, but there is a change in timers",
	},
	"20ms done": {"R is not put back", "R is due again at 30ms"},
	"0ms add R": {"Cancel returns true"},
}

func TestEveryClaimCanBeFoundFalse(t *testing.T) {
	check.OK(t, tampered(t, "0ms add A", func(*trace.Moment) {}))
	untried := slices.Clone(claims)
	for moment, captions := range falsehoods {
		for _, caption := range captions {
			check.Error(t, "it is not true that "+caption, tampered(t, moment, func(m *trace.Moment) { m.Caption = caption }))
			untried = slices.DeleteFunc(untried, func(c claim) bool { return c.words.MatchString(caption) })
		}
	}
	for _, c := range untried {
		t.Errorf("no falsehood tries %v", c.words)
	}
}

func TestWordsThatHaveNoCheckAreRefused(t *testing.T) {
	err := tampered(t, "40ms cancel R", func(m *trace.Moment) { m.Caption = "R will not run again anyway" })
	check.Error(t, "there is no check for", err)
}

func TestABoxThatTheQueueDidNotHoldIsFoundOut(t *testing.T) {
	err := tampered(t, "20ms done", func(m *trace.Moment) { m.Boxes[1].Items = nil })
	check.Error(t, "but the page shows", err)
}
