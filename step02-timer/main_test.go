package main

import (
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestADeadlinePassesUnnoticedButATimerRuns(t *testing.T) {
	check.Prints(t, deadlineAlone, "The deadline passed 59m59.99s ago. Nobody noticed.")
	check.Prints(t, twoTimers,
		"runs at 10ms", "next deadline: invalid",
		"runs at 10ms", "runs at 20ms", "runs at 30ms", "next deadline: 20300101 00:00:00.040000")
}

func TestLatenessAddsUp(t *testing.T) {
	check.Prints(t, drift, "the tick meant for 10ms runs at 11ms", "the tick meant for 50ms runs at 55ms")
}

// An early finish would print a negative figure, which ~ does not match.
func TestRealTicksNeverEndEarly(t *testing.T) {
	check.Prints(t, realDrift(5), "5 ticks of 1ms end ~ late")
}
