package main

import (
	"strings"
	"testing"

	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/.kit/playtest"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func init() { locktest.StopEarly() }

func TestRefreshCreatesNoTimers(t *testing.T) {
	check.Prints(t, keepAlives(10, 500), "cancel and add 500 timers created, ~ a message", "Refresh 10 timers created, ~ a message")
}

func TestTheScenes(t *testing.T) {
	scenes := playtest.Scenes(t, step)
	timersAtEnd := func(run *trace.Run) string {
		moments := run.Moments
		return moments[len(moments)-1].Boxes[0].String()
	}
	check.Equal(t, "a timer kept alive, then cancelled", nil, scenes[0].Run.Callbacks())
	check.Equal(t, "no wake-up", []string{"C@500ms", "B@500ms", "A@500ms", "Z@500ms"}, scenes[1].Broken.Callbacks())
	check.Equal(t, "one wake-up", []string{"C@10ms", "B@20ms", "A@30ms", "Z@500ms"}, scenes[1].Run.Callbacks())
	check.Equal(t, "sylar's dead heartbeat", "timers=[H@40ms]", timersAtEnd(scenes[2].Broken))
	check.Equal(t, "our dead heartbeat", "timers=[]", timersAtEnd(scenes[2].Run))
}

func TestEachTickleIsShownAndOneServesThreeInserts(t *testing.T) {
	scenes := playtest.Scenes(t, step)
	tickles := func(run *trace.Run) (events []string) {
		for _, m := range run.Moments {
			if strings.Contains(m.Caption, "tickles") {
				events = append(events, m.String())
			}
		}
		return events
	}
	check.Equal(t, "a timer that is moved", []string{"0ms add T", "20ms reset T", "30ms reset T"}, tickles(scenes[0].Run))
	check.Equal(t, "three inserts", []string{"0ms add Z", "1ms add A"}, tickles(scenes[1].Run))
}

func TestOnlyACollectedObjectStopsItsTimer(t *testing.T) {
	check.Prints(t, weakTraps,
		"dropped, but not yet collected callback runs: true",
		"dropped and collected callback runs: false",
		"the same, but the callback captures the object callback runs: true")
}

func TestSylarStallsOrFiresWhereTheManagerKeepsTime(t *testing.T) {
	check.Prints(t, clockSetBack, "set back 10s 15s 5s", "set back 2h 1s 5s", "set forward 2h 1s 1s")
}

func TestBothDesignsRunOnTheRealKernel(t *testing.T) {
	check.Prints(t, onKernel, "step 08, on a timerfd ~", "step 09, on epoll's timeout ~")
}

func TestAnyScenarioGivesATruePage(t *testing.T) {
	// Each drop collects garbage, which is slow, so none is in a repeater's every run.
	weak := []string{"add W every TIME weak\nrun TIME\ndrop W", "add W every TIME weak\nin C run 1: drop W\nin NAME: cancel W"}
	playtest.Random(t, step, append(weak, playtest.Moves...)...)
}
