//go:build linux

package main

import (
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step04-sorted-list/kit/stage"
)

func TestADelayIsNotADeadline(t *testing.T) {
	check.Prints(t, byHand, "the 50ms timer runs after ~", "its deadline was 19700101 00:00:50")
	check.Prints(t, withTheAPI, "the 50ms timer runs after ~")
}

func TestTheScenarioOnAManualClock(t *testing.T) {
	rec, err := record()
	check.OK(t, err)
	check.Equal(t, "callbacks", []string{
		"A@10ms", "B@15ms", "P@20ms", "G@25ms", "Q@35ms", "P@40ms", "X@42ms", "Y@48ms", "P@60ms", "Q@70ms",
	}, stage.Callbacks(rec.Scenes[0].Run))
}

func TestTheScenarioOnTheRealKernel(t *testing.T) {
	check.Prints(t, onKernel, "A runs at ~", "B runs at ~", "G runs at ~",
		"P runs at ~ ~ ~", "Q runs at ~ ~", "V never runs", "X runs at ~", "Y runs at ~")
}

func TestTheServerDropsBothClients(t *testing.T) {
	check.Prints(t, idleClients(10*ms), "silent client: dropped after ~", "chatty client: ~ echoes, dropped after ~")
}
