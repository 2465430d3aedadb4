package main

import (
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestOnlyTheLibrarysCancelIsInTime(t *testing.T) {
	check.Prints(t, cancels, "step 08 Cancel returns nothing B runs: true", "the library Cancel returns true B runs: false")
}

func TestBothKindsOfTimerAreMeasured(t *testing.T) {
	check.Prints(t, lateness(1), "100µs ~ ~", "900µs ~ ~", "1.5ms ~ ~")
}
