package main

import (
	"testing"

	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/.kit/playtest"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func init() { locktest.StopEarly() }

func TestTheLoopEndsTheRaceAndTheInFlightSetSavesTheCancel(t *testing.T) {
	scenes := playtest.Scenes(t, step)
	check.Equal(t, "direct calls", []string{"B@50ms", "A@50ms"}, scenes[0].Broken.Callbacks())
	check.Equal(t, "forwarded calls", []string{"B@10ms", "A@50ms"}, scenes[0].Run.Callbacks())
	check.Equal(t, "muduo's forwarding", []string{"A@10ms"}, scenes[1].Broken.Callbacks())
	check.Equal(t, "the in-flight set", nil, scenes[1].Run.Callbacks())
}

func TestEachMomentNamesItsGoroutine(t *testing.T) {
	var got []string
	for _, m := range playtest.Play(t, step, "interrupt: add B 1ms\nadd A 2ms\nrun 0").Run.Moments {
		got = append(got, m.By+": "+m.Event())
	}
	check.Equal(t, "moments", []string{"loop: pause", "worker: add B", "loop: add A", "loop: run add B"}, got)
}

func TestMuduoStillRunsATimerThatWasCancelledInItsBatch(t *testing.T) {
	scene := playtest.Play(t, step, "use muduo real\nadd A 10ms\nadd B 10ms\nin A: cancel B\nrun 10ms")
	check.Equal(t, "muduo", []string{"A@10ms", "B@10ms"}, scene.Broken.Callbacks())
	check.Equal(t, "this step", []string{"A@10ms"}, scene.Run.Callbacks())
	check.Equal(t, "the cancel", "B is in expired, so it is noted in cancelingTimers", scene.Run.Moments[3].Caption)
}

func TestTheAlarmIsServedBeforeTheFunctors(t *testing.T) {
	scene := playtest.Play(t, step, "use muduo real\nadd A 10ms\nworker: cancel A\nstall 20ms\nrun 5ms")
	check.Equal(t, "muduo", []string{"A@20ms"}, scene.Broken.Callbacks())
	check.Equal(t, "this step", []string{"A@20ms"}, scene.Run.Callbacks())
}

func TestAnEventfdEndsAnEndlessPoll(t *testing.T) {
	check.Prints(t, sleepingLoop(ms), "with a doorbell, and no timeout at all, there and back: ~")
}

func TestAFunctorSeesASharedVariableAsItIsLater(t *testing.T) {
	check.Prints(t, captured, "its own variable says A, the shared one says B")
}

func TestAnyScenarioGivesATruePage(t *testing.T) {
	playtest.Random(t, step, "cancel NAME", "in NAME: cancel NAME", "worker: add NAME TIME", "worker: cancel NAME",
		"in NAME: worker: cancel NAME", "in NAME run 1: worker: add NAME TIME", "interrupt: add NAME TIME", "interrupt: cancel NAME",
		"in NAME: interrupt: cancel NAME", "interrupt: add NAME 0ms")
}
