package waituntil

import (
	"errors"
	"math"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
)

// Until reports whether there is input by the time that c reaches deadline.
func Until(c clock.Clock, wait Wait, deadline timestamp.Timestamp) (ready bool, err error) {
	for {
		ready, err = wait(timeout(c.Now(), deadline))
		if err != nil && !errors.Is(err, ErrInterrupted) {
			return false, err
		}
		if ready || c.Now() >= deadline {
			return ready, nil
		}
	}
}

// timeout returns the argument for a Wait that begins now.
func timeout(now, deadline timestamp.Timestamp) int {
	if deadline == timestamp.Never {
		return -1
	}
	left := max(deadline.Sub(now), 0)
	left = min(left, math.MaxInt32*time.Millisecond)
	return int((left + time.Millisecond - 1) / time.Millisecond)
}
