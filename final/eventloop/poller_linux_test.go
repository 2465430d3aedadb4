package eventloop

import (
	"testing"

	"golang.org/x/sys/unix"

	"example.com/timerlab/step01-timestamp/kit/check"
)

// A caller can find the loop asleep, and then be held up until after Close. The
// public calls leave no way to stage that, so this test plays the caller's last
// step itself.
func TestALateWakeUpWritesToNoReusedDescriptor(t *testing.T) {
	old, err := newPoller()
	check.OK(t, err)
	check.OK(t, old.close())
	heir, err := newPoller()
	check.OK(t, err)
	defer func() { check.OK(t, heir.close()) }()
	check.Equal(t, "the heir's eventfd", old.eventFD, heir.eventFD)

	old.wake()
	_, err = unix.Read(heir.eventFD, make([]byte, 8))
	check.Error(t, unix.EAGAIN.Error(), err)
}
