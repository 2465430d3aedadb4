package main

import (
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestSettingTheDateMovesOnlyAWallClockDeadline(t *testing.T) {
	check.Prints(t, setTheClock, "left alone 1s 1s", "set back 10s 11s 1s", "set forward 1h 100ms 1s")
}

func TestPlainAdditionWrapsAndAddSecondsDoesNot(t *testing.T) {
	check.Prints(t, overflow, "with plain + -8444850617709551616 true", "with AddSeconds 9223372036854775807 false")
}

func TestTheFormsOfATimestamp(t *testing.T) {
	check.Prints(t, forms, "String 1893456001.500000", "the zero value invalid", "a real 10ms sleep ~")
}
