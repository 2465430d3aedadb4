package eventfd

import (
	"testing"

	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step03-timerfd/poller"
)

func init() { locktest.StopEarly() }

func readable(t *testing.T, e *Eventfd) (yes bool) {
	p, err := poller.New()
	check.OK(t, err)
	check.Close(t, p)
	check.OK(t, p.Add(&poller.Channel{FD: e.FD(), Events: poller.Readable, OnRead: func() error { yes = true; return nil }}))
	check.OK(t, p.Poll(0))
	return yes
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
