//go:build linux

package iomanager

import (
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"example.com/timerlab/.kit/fdtest"
	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step03-timerfd/poller"
	"example.com/timerlab/step07-runinloop/eventfd"
)

func init() { locktest.StopEarly() }

func open() (*IOManager, error) { return New(clock.System{}) }

func TestStopSetsStoppingBeforeItWakes(t *testing.T) {
	m, err := open()
	check.OK(t, err)
	check.Close(t, m)
	locktest.AtWrite(t, m.wakeup.FD(), locktest.Call{Name: "Stop", Do: m.Stop}, func() {
		if !m.stopping.Load() {
			t.Error("Stop wakes the driver before it sets stopping.\nThe rule: set it first, or the driver may look, and sleep again.")
		}
	})
}

func TestAnAddOrAStopWakesTheSleepingDriver(t *testing.T) {
	m, err := open()
	check.OK(t, err)
	check.Close(t, m)
	result := make(chan error, 1)
	go func() { result <- m.Run() }()
	for _, period := range []time.Duration{0, 200 * time.Microsecond, 2 * time.Millisecond} {
		time.Sleep(time.Millisecond) // with no timers, the driver settles in an endless wait
		fired := make(chan timestamp.Timestamp, 1)
		begin := timestamp.Now()
		m.AddTimer(period, func() { fired <- timestamp.Now() }, false)
		check.NotEarly(t, "the callback", period, check.Receive(t, "the timer (was the driver tickled?)", fired).Sub(begin))
	}
	time.Sleep(time.Millisecond)
	m.Stop()
	check.OK(t, check.Receive(t, "Run to return after Stop", result))
}

func TestIOIsServedAndItsErrorEndsRun(t *testing.T) {
	m, err := open()
	check.OK(t, err)
	check.Close(t, m)
	e, err := eventfd.New()
	check.OK(t, err)
	check.Close(t, e)
	check.OK(t, m.Poller().Add(&poller.Channel{
		FD: e.FD(), Events: poller.Readable, OnRead: func() error { return errors.New("handler ran") },
	}))
	m.AddTimer(0, e.Wake, false)
	check.Error(t, "handler ran", m.Run())
}

func TestNewLeaksNothingWhenDescriptorsRunOut(t *testing.T) {
	fdtest.Starve(t, open, "epoll_create1", "eventfd")
}

// run runs m, and returns a function that waits for it to stop.
func run(t *testing.T, m *IOManager) (wait func()) {
	result := make(chan error, 1)
	go func() { result <- m.Run() }()
	return func() { check.OK(t, check.Receive(t, "Run to return after Stop", result)) }
}

func TestAStopBeforeRunIsNotLost(t *testing.T) {
	m, err := open()
	check.OK(t, err)
	check.Close(t, m)
	m.Stop()
	m.AddTimer(0, func() { t.Error("a timer ran after Stop"); m.Stop() }, false)
	run(t, m)()
}

// counted is a clock that stands still, and counts its readings. Each turn takes some.
type counted struct{ atomic.Int64 }

func (c *counted) Now() timestamp.Timestamp {
	c.Add(1)
	return clock.Start
}

func TestTheDriverSleepsButNotPastMaxTimeoutWhileATimerWaits(t *testing.T) {
	var readings counted
	m, err := New(&readings)
	check.OK(t, err)
	check.Close(t, m)
	defer run(t, m)()
	defer m.Stop()
	time.Sleep(20 * time.Millisecond)
	check.Equal(t, "the driver spins with no timers", false, readings.Load() > 20)

	m.AddTimer(time.Hour, func() {}, false)
	time.Sleep(maxTimeout / 10) // for the tickle's turn to end
	before := readings.Load()
	check.Eventually(t, "the driver to look at the clock again", func() bool { return readings.Load() > before })
}
