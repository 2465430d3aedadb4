package loop

import (
	"testing"

	"example.com/timerlab/.kit/fdtest"
	"example.com/timerlab/step01-timestamp/clock"
)

func TestNewAndCloseLeakNothing(t *testing.T) {
	fdtest.Starve(t, func() (*Loop, error) { return New(clock.System{}) }, "epoll_create1", "eventfd", "timerfd_create")
}
