package main

import (
	"testing"

	"example.com/timerlab/.kit/playtest"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestTheScenes(t *testing.T) {
	scenes := playtest.Scenes(t, step)
	var got []string
	for _, m := range scenes[0].Run.Moments {
		got = append(got, m.Event()+" "+m.Boxes[3].String()+" "+m.Boxes[4].String())
	}
	check.Equal(t, "who wakes the driver", []string{
		"add Z wakeAt=0 wakeups=1", "wake wakeAt=500ms wakeups=1", "add L wakeAt=500ms wakeups=1",
		"add A wakeAt=0 wakeups=2", "add B wakeAt=0 wakeups=2", "wake wakeAt=20ms wakeups=2",
	}, got)
	check.Equal(t, "step 08's cancel", []string{"A@10ms", "B@10ms"}, scenes[1].Broken.Callbacks())
	check.Equal(t, "the scheduler's", []string{"A@10ms"}, scenes[1].Run.Callbacks())
}

func TestAWorkerMayMakeAnyCall(t *testing.T) {
	run := playtest.Play(t, step, `
		add A 10ms
		add B 10ms
		add C 10ms
		add D 10ms
		in A: worker: cancel B
		in A: worker: refresh C
		in A: worker: reset D 5ms
		run 1s`).Run
	check.Equal(t, "callbacks", []string{"A@10ms", "D@15ms", "C@20ms"}, run.Callbacks())
}

func TestAnyScenarioGivesATruePage(t *testing.T) {
	workers := []string{"worker: add NAME TIME", "worker: cancel NAME", "in NAME: worker: cancel NAME"}
	playtest.Random(t, step, workers...)
	workers = append(workers, "worker: refresh NAME", "in NAME run 1: worker: reset NAME TIME")
	playtest.Random(t, playtest.Real(step), append(workers, playtest.Moves...)...)
}
