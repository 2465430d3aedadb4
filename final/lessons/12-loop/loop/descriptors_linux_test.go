package loop

import (
	"testing"

	"example.com/timerlab/.kit/fdtest"
	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/step01-timestamp/clock"
)

func TestNewAndCloseLeakNothing(t *testing.T) {
	fdtest.Starve(t, func() (*Loop, error) { return New(clock.System{}) }, "epoll_create1", "eventfd", "timerfd_create")
}

func TestQuitSetsQuitBeforeItWakes(t *testing.T) {
	l := newLoop(t, clock.System{})
	locktest.AtWrite(t, l.doorbell.FD(), locktest.Call{Name: "Quit", Do: l.Quit}, func() {
		if !l.quit.Load() {
			t.Error("Quit wakes the loop before it sets quit.\nThe rule: set it first, or the loop may look, and sleep again.")
		}
	})
}
