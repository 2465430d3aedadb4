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

	m.AddTimer(time.Second, func() {})
	wantTickles("one tickle serves until the driver looks", 0)

	manual.Advance(time.Minute)
	m.ListExpiredCallbacks()
	m.GetNextTimer()
	m.AddTimer(time.Minute, func() {})
	wantTickles("a driver that found no timer is woken for the next", 1)

	last := m.AddTimer(time.Hour, func() {})
	m.GetNextTimer()
	m.AddTimer(2*time.Hour, func() {})
	last.Reset(3*time.Hour, true)
	wantTickles("a timer behind the front wakes nobody", 0)

	last.Reset(10*time.Second, true)
	wantTickles("a Reset to the front wakes the driver", 1)

	for _, back := range []time.Duration{time.Second, 24 * time.Hour} {
		wall.Jump(-back)
		check.Equal(t, "a clock set back makes nothing due", 0, len(m.ListExpiredCallbacks()))
		left, _ := m.GetNextTimer()
		check.Equal(t, "a clock set back leaves the time to wait as it was", 10*time.Second, left)
	}
}
