// Package metronometest checks that a metronome keeps its beat.
package metronometest

import (
	"time"

	"example.com/timerlab/step02-timer/timer"
)

// A Metronome calls tick n times, on beats that are interval apart, and then
// returns. It reads the time from c, and waits with c.Sleep.
type Metronome func(c timer.Sleeper, interval time.Duration, n int, tick func())
