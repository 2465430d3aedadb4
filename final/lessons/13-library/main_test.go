package main

import (
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestEachWayRunsAllItsTimers(t *testing.T) {
	check.Prints(t, sparseTimers(10), "10 timers, with random delays from 1ms to 2ms.",
		"time.AfterFunc ~ ~ ~", "lesson 12 ~ ~ ~", "final/ RunAt ~ ~ ~", "final/ RunAfter ~ ~ ~")
}

func TestBothQueuesRunTheWholeCrowd(t *testing.T) {
	check.Prints(t, crowdedBucket(1000), "lesson 11 1000 ~", "final/ 1000 ~")
}

func TestMembersOfOneSliceExpireTogether(t *testing.T) {
	check.Prints(t, idleSet, "65.0s A is idle timers: 1", "105.0s B is idle timers: 1", "105.0s C is idle timers: 0",
		"120.0s A.Touch returns false timers: 0")
}
