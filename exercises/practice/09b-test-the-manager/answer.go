package managertest

import (
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// Check fails t if the managers that newManager makes break a rule.
func Check(t testing.TB, newManager NewManager) {
	manual := clock.NewManual()   // Advance lets time pass
	wall := clock.NewWall(manual) // Jump sets the clock
	tickles := 0
	m := newManager(wall, func() { tickles++ })

	// wantTickles checks the number of tickles since it was last called.
	wantTickles := func(rule string, want int) {
		check.Equal(t, rule+": tickles", want, tickles)
		tickles = 0
	}

	m.GetNextTimer()
	m.AddTimer(time.Minute, func() {})
	wantTickles("the first timer wakes the driver", 1)

	// TODO: every manager gets this far. Test the five rules.
}
