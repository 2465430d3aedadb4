package main

import (
	"testing"

	"example.com/timerlab/.kit/playtest"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestOneTreeLosesATimerAndThenACancel(t *testing.T) {
	scenes := playtest.Scenes(t, step)
	check.Equal(t, "keyed by time alone", []string{"A@10ms"}, scenes[0].Broken.Callbacks())
	check.Equal(t, "keyed by time and sequence", []string{"A@10ms", "B@10ms"}, scenes[0].Run.Callbacks())
	check.Equal(t, "their keys", "timers=[A#1@10ms B#2@10ms]", scenes[0].Run.Moments[1].Boxes[0].String())
	check.Equal(t, "one container", []string{"R@10ms", "R@20ms"}, scenes[1].Broken.Callbacks())
	check.Equal(t, "two containers", []string{"R@10ms"}, scenes[1].Run.Callbacks())
}

func TestEveryContenderDoesTheSameWork(t *testing.T) {
	check.Prints(t, race(300), "sorted list 300 ~ ~", "heap 300 ~ ~", "tree and map 300 ~ ~")
}

func TestCancelOnTheRealKernel(t *testing.T) {
	check.Prints(t, onKernel, "~ A, due at 10ms", "~ B, due at 10ms", "~ C, due at 20ms, cancels a timer due in an hour")
}

func TestEachLostCancelIsToldAsItHappened(t *testing.T) {
	moments := playtest.Play(t, step, "add R every 10ms\nin R: cancel R\nrun 30ms").Run.Moments
	check.Equal(t, "the first", "R stays in expired, and no container changes: the cancel is lost", moments[2].Caption)
	check.Equal(t, "the second", "R stays in expired, and no container changes", moments[5].Caption)
}

func TestACancelThatRemovesAnotherTimerSaysSo(t *testing.T) {
	cancel := playtest.Play(t, step, "add A 10ms\nadd B 10ms\ncancel B").Broken.Moments[2]
	check.Equal(t, "its caption", "the owner looks for the key of the add, (10ms, #2); "+
		"B is not found, but there is a change in timers; A is not waiting anywhere: it is lost", cancel.Caption)
}

func TestAnyScenarioGivesATruePage(t *testing.T) {
	playtest.Random(t, step, "cancel NAME")
	playtest.Faulty(t, step, "cancel NAME", "in NAME: cancel NAME") // step 06 mends these
}
