package timer

import (
	"time"

	"example.com/timerlab/step01-timestamp/clock"
)

// A Sleeper is a clock that can also wait.
type Sleeper interface {
	clock.Clock
	Sleep(time.Duration)
}

// Drive sleeps until t is due, runs it, and restarts it from the time read just
// before the run. It returns once t's deadline is invalid or t has run maxRuns
// times. A sleep may end early, so Drive trusts only the clock.
func Drive(c Sleeper, t *Timer, maxRuns int) {
	for runs := 0; runs < maxRuns && t.Expiration().Valid(); {
		now := c.Now()
		if now < t.Expiration() {
			c.Sleep(t.Expiration().Sub(now))
			continue
		}
		t.Run()
		t.Restart(now)
		runs++
	}
}
