package eventfd

import (
	"errors"
	"fmt"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/timerlab/.kit/fdtest"
	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestDrainNeverWaits(t *testing.T) {
	e, err := New()
	check.OK(t, err)
	check.Close(t, e)
	fdtest.ClosedOnExec(t, e.FD())
	fdtest.NonBlocking(t, e.FD())
	check.OK(t, e.Drain())
}

// A Wake that wrote after its Unlock could write to a number that Close had freed.
func TestWakeAndCloseTakeTurns(t *testing.T) {
	locktest.Guards(t, func() locktest.Scene {
		e, err := New()
		check.OK(t, err)
		return locktest.Scene{
			Lock: &e.mu,
			Guarded: func() string {
				ready := -1
				for ready < 0 { // again, if a signal came
					ready, _ = unix.Poll([]unix.PollFd{{Fd: int32(e.fd), Events: unix.POLLIN}}, 0)
				}
				return fmt.Sprintf("fd=%v readable=%t", e.fd, ready > 0)
			},
			Calls: []locktest.Call{
				{Name: "Wake", Do: e.Wake},
				{Name: "Close", Do: func() { _ = e.Close() }},
				{Name: "Wake, after Close,", Do: e.Wake},
			},
		}
	})
}

type closer func() error

func (c closer) Close() error { return c() }

func TestNewPollerLeaksNothingWhenDescriptorsRunOut(t *testing.T) {
	fdtest.Starve(t, func() (closer, error) {
		p, e, err := NewPoller()
		return func() error { return errors.Join(e.Close(), p.Close()) }, err
	}, "epoll_create1", "eventfd")
}
