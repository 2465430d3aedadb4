package main

import (
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestNoDesignDropsAClientThatSpeaks(t *testing.T) {
	check.Prints(t, keepAlives(100, 300), "heap alone ~ ~", "wheel ~ ~")
}

func TestAnIdleSetHasOneTimerAndIsASliceLate(t *testing.T) {
	check.Prints(t, idleClients, "T+40.5s B.Touch returns true; timers: 1", "T+1m5s A is idle", "T+1m45s B is idle",
		"T+2m0s A.Touch returns false; timers: 0")
}
