// Package loop is a scheduler's driver. It sleeps in step 03's poller, which three
// kinds of descriptor can wake:
//
//	the alarm, a timerfd      the time that the scheduler planned has come
//	the doorbell, an eventfd  an earlier timer has been added, or Quit was called
//	the caller's sockets      there is I/O to do
package loop

import (
	"errors"
	"sync/atomic"

	"example.com/timerlab/final/lessons/10-slab-and-heap/queue"
	"example.com/timerlab/final/lessons/11-wheel/wheel"
	"example.com/timerlab/final/lessons/12-loop/scheduler"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step03-timerfd/poller"
	"example.com/timerlab/step03-timerfd/timerfd"
	"example.com/timerlab/step07-runinloop/eventfd"
)

// A Loop runs timers' callbacks and descriptors' handlers, one at a time, on the
// goroutine that calls Run. Any goroutine may add, move and cancel timers, or Quit.
type Loop struct {
	*scheduler.Scheduler
	clock    clock.Clock
	doorbell *eventfd.Eventfd
	quit     atomic.Bool // Quit was called, and Run has not yet returned for it

	// Only Run's goroutine touches these.
	poller  *poller.Poller
	alarm   *timerfd.Alarm
	alarmAt timestamp.Timestamp // what the alarm is set for; Invalid if it has rung since
}

// New returns a loop that is not yet running, with its timers on lesson 11's wheel
// and its time from c. On an error nothing is left open.
func New(c clock.Clock) (*Loop, error) {
	// Recipe: eventfd.NewPoller gives a poller that already watches and drains the
	// doorbell. Make the alarm, and have the poller call handleAlarm when that is
	// readable. The scheduler's wakeup is the doorbell's Wake.
	p, doorbell, err := eventfd.NewPoller()
	if err != nil {
		return nil, err
	}
	alarm, err := timerfd.NewAlarm(c)
	if err != nil {
		return nil, errors.Join(err, doorbell.Close(), p.Close())
	}
	timers := scheduler.New(queue.New(c, wheel.New(c.Now())), doorbell.Wake)
	l := &Loop{Scheduler: timers, clock: c, doorbell: doorbell, poller: p, alarm: alarm}
	if err := p.Add(&poller.Channel{FD: alarm.FD(), Events: poller.Readable, OnRead: l.handleAlarm}); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Run sleeps and runs the expired timers, in turns, until Quit or an error from
// sleep. A callback's panic leaves through Run. However it ended, it may be called
// again, by one goroutine at a time, and no timer is lost.
func (l *Loop) Run() error {
	for !l.quit.Load() {
		if err := l.sleep(); err != nil {
			return err
		}
		l.RunExpired()
	}
	l.quit.Store(false)
	return nil
}

// sleep polls once, and so serves the descriptors that are ready. It waits no longer
// than until the scheduler's Next, and not at all if that time has come.
func (l *Loop) sleep() error {
	// Recipe: if Next has come, poll with a timeout of 0: timers that are always due
	// must not keep the sockets waiting. Otherwise set the alarm, unless alarmAt says
	// that it is set, and poll with no timeout. The alarm accepts timestamp.Never.
	next := l.Next()
	if next <= l.clock.Now() {
		return l.poller.Poll(0)
	}
	if next != l.alarmAt {
		if err := l.alarm.Reset(next); err != nil {
			return err
		}
		l.alarmAt = next
	}
	return l.poller.Poll(poller.Forever)
}

// handleAlarm stops the ringing, and records that the alarm is no longer set. It may
// have rung too soon, and sleep must then set it again, for the same time.
func (l *Loop) handleAlarm() error {
	l.alarmAt = timestamp.Invalid
	return l.alarm.Read()
}

// Quit makes Run return at the end of its turn, waking it if it sleeps. If Run is
// not active, the next one returns at once.
func (l *Loop) Quit() {
	l.quit.Store(true)
	l.doorbell.Wake()
}

// Close releases the loop's three descriptors. Call it when Run is not active.
// Timers that are still pending never run.
func (l *Loop) Close() error {
	return errors.Join(l.alarm.Close(), l.doorbell.Close(), l.poller.Close())
}

// The rest of this file arrives finished.

// Poller returns the poller. Use it before Run, or from a handler or a callback.
func (l *Loop) Poller() *poller.Poller { return l.poller }
