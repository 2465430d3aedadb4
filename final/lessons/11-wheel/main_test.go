package main

import (
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestNoDesignDropsAClientThatSpeaks(t *testing.T) {
	check.Prints(t, keepAlives(1000, 2000), "heap ~ ~", "one ring ~ ~", "wheel ~ ~")
}

func TestTheRingWakesOnceALapAndTheWheelOnceALevel(t *testing.T) {
	check.Prints(t, oneTimeout, "heap 1", "one ring 469", "wheel 3")
}
