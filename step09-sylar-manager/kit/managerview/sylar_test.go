package managerview

import (
	"regexp"
	"testing"

	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/playtest"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step09-sylar-manager/manager"
)

func init() { locktest.StopEarly() }

func TestSylarHasSylarsFaults(t *testing.T) {
	step := play.Step{Versions: []play.Version{
		{Key: "sylar", New: Sylar[string]()},
		{Key: "real", New: Queue(true, manager.AddConditionTimer[string])},
	}}
	for _, tt := range []struct {
		name, script string
		sylar, ours  []string
	}{
		{
			"a one-shot of the batch is cancelled", "add A 10ms\nadd B 10ms\nin A: cancel B",
			[]string{"A", "Cancel returns false", "B"}, []string{"A", "Cancel returns true"},
		},
		{
			"a repeater of the batch is cancelled", "add A 10ms\nadd B every 10ms\nin A: cancel B",
			[]string{"A", "Cancel returns true", "B"}, []string{"A", "Cancel returns true"},
		},
		{
			"a cancelled timer is reset to the period that it has", "add A 5ms\nreset A 9ms\ncancel A\nreset A 9ms from start\nreset A 9ms",
			[]string{"Reset returns true", "Cancel returns true", "Reset returns true", "Reset returns false"},
			[]string{"Reset returns true", "Cancel returns true", "Reset returns false", "Reset returns false"},
		},
	} {
		scene := playtest.Play(t, step, tt.script+"\nrun 30ms")
		check.Equal(t, tt.name+", in sylar", tt.sylar, runsAndAnswers(scene.Broken))
		check.Equal(t, tt.name+", here", tt.ours, runsAndAnswers(scene.Run))
	}
}

func runsAndAnswers(run *trace.Run) (events []string) {
	answer := regexp.MustCompile(`\w+ returns \w+`)
	for _, m := range run.Moments {
		if m.Kind == trace.Callback {
			events = append(events, m.Subject)
		}
		events = append(events, answer.FindAllString(m.Caption, -1)...)
	}
	return events
}
