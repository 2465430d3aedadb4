//go:build linux

package eventfd

import (
	"testing"

	"golang.org/x/sys/unix"

	"example.com/timerlab/step01-timestamp/kit/check"
)

func readable(t *testing.T, e *Eventfd) bool {
	for {
		n, err := unix.Poll([]unix.PollFd{{Fd: int32(e.FD()), Events: unix.POLLIN}}, 0)
		if err != unix.EINTR {
			check.OK(t, err)
			return n == 1
		}
	}
}

func TestOnePollDrainsAnyNumberOfWakes(t *testing.T) {
	p, e, err := NewPoller()
	check.OK(t, err)
	check.Close(t, p)
	check.Close(t, e)
	check.Equal(t, "readable at first", false, readable(t, e))
	e.Wake()
	e.Wake()
	check.Equal(t, "readable after Wake", true, readable(t, e))
	check.OK(t, p.Poll(0))
	check.Equal(t, "readable after Poll", false, readable(t, e))
	check.OK(t, e.Drain())
}

func TestWakeAfterCloseLeavesTheOldNumberAlone(t *testing.T) {
	old, err := New()
	check.OK(t, err)
	check.OK(t, old.Close())
	heir, err := New()
	check.OK(t, err)
	check.Close(t, heir)
	old.Wake()
	check.Equal(t, "the number's new owner was woken", false, readable(t, heir))
}
