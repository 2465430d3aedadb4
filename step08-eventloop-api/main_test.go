package main

import (
	"testing"

	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/.kit/playtest"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func init() { locktest.StopEarly() }

func TestADelayIsNotADeadline(t *testing.T) {
	check.Prints(t, byHand, "the 50ms timer runs after ~", "its deadline was 19700101 00:00:50")
	check.Prints(t, withTheAPI, "the 50ms timer runs after ~")
}

func TestTheScenarioOnAManualClock(t *testing.T) {
	scenes := playtest.Scenes(t, step)
	check.Equal(t, "callbacks", []string{
		"A@10ms", "B@15ms", "P@20ms", "G@25ms", "Q@35ms", "P@40ms", "X@42ms", "Y@48ms", "P@60ms", "Q@70ms",
	}, scenes[0].Run.Callbacks())
}

func TestADelayPassedToRunAtIsLongOverdue(t *testing.T) {
	scene := playtest.Play(t, step, "add A 50ms\nrun 50ms")
	check.Equal(t, "RunAt", []string{"A@0ms"}, scene.Broken.Callbacks())
	check.Equal(t, "its faults", []string{"0ms add A", "0ms callback A"}, scene.Broken.Faults())
	check.Equal(t, "RunAfter", []string{"A@50ms"}, scene.Run.Callbacks())
}

func TestTheScenarioInRealTime(t *testing.T) {
	check.Prints(t, onKernel, "A runs at ~", "B runs at ~", "G runs at ~",
		"P runs at ~ ~ ~", "Q runs at ~ ~", "V never runs", "X runs at ~", "Y runs at ~")
}

func TestTheServerDropsBothClients(t *testing.T) {
	check.Prints(t, idleClients(10*ms), "silent client: dropped after ~", "chatty client: ~ echoes, dropped after ~")
}

func TestAnyScenarioGivesATruePage(t *testing.T) {
	playtest.Random(t, step, "cancel NAME", "in NAME: cancel NAME", "worker: add NAME TIME", "worker: cancel NAME",
		"in NAME: worker: cancel NAME", "in NAME run 1: worker: add NAME TIME")
}
