package main

import (
	"testing"

	"example.com/timerlab/.kit/playtest"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/guard"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestTheScenes(t *testing.T) {
	guard.Watch(t)
	scenes := playtest.Scenes(t, step)
	check.Equal(t, "a slot is used again", []string{
		"add A: slab=[A#0.1@10ms] heap=[A@10ms] alarm=10ms",
		"cancel A: slab=[] free=[#0.2] heap=[] alarm=off",
		"add B: slab=[B#0.2@20ms] free=[] heap=[B@20ms] alarm=20ms",
		"cancel A:",
	}, playtest.Changes(scenes[0].Run)[:4])
	check.Equal(t, "after the cancel in the middle", "heap=[F@10ms E@40ms A@20ms D@50ms C@60ms]", scenes[1].Run.Moments[6].Boxes[3].String())
	check.Equal(t, "step 06's repeater", []string{"R@13ms", "R@23ms"}, scenes[2].Broken.Callbacks())
	check.Equal(t, "this queue's", []string{"R@13ms", "R@20ms", "R@30ms"}, scenes[2].Run.Callbacks())
}

func TestATimerThatFallsDueInAPassIsShownAsHeld(t *testing.T) {
	run := playtest.Play(t, step, "add A 10ms\nin A: add B 0ms\nrun 10ms").Run
	check.Equal(t, "B's add", "add B: slab=[A#0.1@running B#1.1@10ms] held=[B@10ms]", playtest.Changes(run)[2])
	check.Equal(t, "callbacks and faults", [][]string{{"A@10ms", "B@10ms"}, nil}, [][]string{run.Callbacks(), run.Faults()})
}

func TestRefreshAndResetPlayWithNoUseLine(t *testing.T) {
	run := playtest.Play(t, step, "add A 10ms\nadd B 10ms\nadd C 10ms\nrun 5ms\nrefresh A\nreset B 20ms\nreset C 20ms from start\nrun 1s").Run
	check.Equal(t, "callbacks", []string{"A@15ms", "C@20ms", "B@25ms"}, run.Callbacks())
}

func TestAOneShotIsResetAfterACancelThatCameTooLate(t *testing.T) {
	run := playtest.Play(t, step, "add A 10ms\nin A: cancel A\nin A run 1: reset A 5ms\nrun 1s").Run
	check.Equal(t, "callbacks and faults", [][]string{{"A@10ms", "A@15ms"}, nil}, [][]string{run.Callbacks(), run.Faults()})
}

func TestAnyScenarioGivesATruePage(t *testing.T) {
	playtest.Random(t, step, "cancel NAME", "in NAME: cancel NAME")
	playtest.Random(t, playtest.Real(step), playtest.Moves...)
}
