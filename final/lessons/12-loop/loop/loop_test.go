package loop

import (
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/rules"
	"example.com/timerlab/final/lessons/10-slab-and-heap/queue"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step03-timerfd/poller"
	"example.com/timerlab/step07-runinloop/eventfd"
)

func init() { locktest.StopEarly() }

const ms = time.Millisecond

func newLoop(t *testing.T, c clock.Clock) *Loop {
	l, err := New(c)
	check.OK(t, err)
	check.Close(t, l)
	return l
}

// start runs l, and returns a function that waits for it to stop.
func start(t *testing.T, l *Loop) (wait func() error) {
	result := make(chan error, 1)
	go func() { result <- l.Run() }()
	return func() error { return check.Receive(t, "Run to return", result) }
}

// watchReady has l call onRead in every turn.
func watchReady(t *testing.T, l *Loop, onRead func() error) {
	e, err := eventfd.New()
	check.OK(t, err)
	check.Close(t, e)
	e.Wake()
	check.OK(t, l.Poller().Add(&poller.Channel{FD: e.FD(), Events: poller.Readable, OnRead: onRead}))
}

// A stillClock moves only when told to, and counts its readings. Each turn takes some.
type stillClock struct {
	clock.Manual
	readings atomic.Int64
}

func (c *stillClock) Now() timestamp.Timestamp {
	c.readings.Add(1)
	return c.Manual.Now()
}

// readable looks at fd, and reads nothing.
func readable(t *testing.T, fd int) (yes bool) {
	p, err := poller.New()
	check.OK(t, err)
	check.Close(t, p)
	check.OK(t, p.Add(&poller.Channel{FD: fd, Events: poller.Readable, OnRead: func() error { yes = true; return nil }}))
	check.OK(t, p.Poll(0))
	return yes
}

func TestTheSchedulerRingsTheDoorbell(t *testing.T) {
	l := newLoop(t, clock.System{})
	l.RunAfter(time.Hour, func() {})
	if !readable(t, l.doorbell.FD()) {
		t.Fatal("The first timer leaves the doorbell silent.\nThe rule: the scheduler's wakeup is the doorbell's Wake.")
	}
}

func TestAPollStopsTheAlarmsRinging(t *testing.T) {
	l := newLoop(t, clock.System{})
	check.OK(t, l.alarm.Reset(timestamp.Now()))
	check.Eventually(t, "the alarm to ring", func() bool { return readable(t, l.alarm.FD()) })
	check.OK(t, l.Poller().Poll(0))
	if readable(t, l.alarm.FD()) {
		t.Fatal("The alarm still rings after a Poll.\nThe rule: the poller watches the alarm, and handleAlarm reads it.")
	}
}

func TestTheRulesForASleepingDriver(t *testing.T) {
	rules.CheckRun(t, func(t *testing.T) rules.Runner[queue.ID, timestamp.Timestamp] {
		l := newLoop(t, clock.System{})
		subject := rules.Lesson{Timers: l, Now: timestamp.Now}
		return rules.Runner[queue.ID, timestamp.Timestamp]{Subject: subject, Run: l.Run, Quit: l.Quit}
	})
}

func TestALoopWithNothingDueSleeps(t *testing.T) {
	var c stillClock
	l := newLoop(t, &c)
	wait := start(t, l)
	spins := func() bool {
		before := c.readings.Load()
		time.Sleep(20 * ms)
		return c.readings.Load()-before > 100
	}
	const rule = "\nThe rule: with nothing due, the loop waits in Poll, and nothing is left readable."
	if spins() {
		t.Error("The loop takes turn after turn, with no timers." + rule)
	}
	l.RunAfter(time.Hour, func() {})
	if !t.Failed() && spins() {
		t.Error("The loop takes turn after turn, with a timer an hour away." + rule)
	}
	l.Quit()
	check.OK(t, wait())
}

// The clock stands still, so to the loop every ring of the real alarm is too soon.
func TestAnAlarmThatRingsTooSoonIsSetAgain(t *testing.T) {
	var c stillClock
	l := newLoop(t, &c)
	l.RunAfter(ms, l.Quit)
	wait := start(t, l)
	time.Sleep(20 * ms)
	c.Advance(ms)
	check.OK(t, wait())
}

func TestTheAlarmEndsTheSleepAndNotATimeout(t *testing.T) {
	l := newLoop(t, new(stillClock))
	rang := errors.New("the alarm rang")
	check.OK(t, l.Poller().Remove(&poller.Channel{FD: l.alarm.FD()}))
	check.OK(t, l.Poller().Add(&poller.Channel{FD: l.alarm.FD(), Events: poller.Readable, OnRead: func() error { return rang }}))
	l.RunAfter(ms, func() {})
	for range 100 {
		if errors.Is(l.sleep(), rang) {
			return
		}
	}
	t.Fatal("The alarm never rings.\nThe rule: Poll's timeout is in whole milliseconds, so the timerfd ends the sleep.")
}

// The test makes the alarm ring, unknown to the loop. Setting it again would stop that.
func TestAnAlarmThatIsSetIsLeftAlone(t *testing.T) {
	l := newLoop(t, new(stillClock))
	check.OK(t, l.Poller().Remove(&poller.Channel{FD: l.alarm.FD()}))
	watchReady(t, l, func() error { return nil })
	l.RunAfter(time.Hour, func() {})
	check.OK(t, l.sleep())
	check.OK(t, l.alarm.Reset(clock.Start))
	check.Eventually(t, "the alarm to ring", func() bool { return readable(t, l.alarm.FD()) })
	check.OK(t, l.sleep())
	if !readable(t, l.alarm.FD()) {
		t.Fatal("Two turns set the alarm for the same time.\nThe rule: alarmAt remembers the setting, and the alarm is set only if that must change.")
	}
}

func TestATimerThatIsDueDoesNotWaitForTheAlarm(t *testing.T) {
	l := newLoop(t, new(stillClock))
	check.OK(t, l.Poller().Remove(&poller.Channel{FD: l.alarm.FD()}))
	l.RunAfter(0, l.Quit)
	check.OK(t, l.doorbell.Drain())
	check.OK(t, start(t, l)())
}

func TestTimersThatAreAlwaysDueStarveNoIO(t *testing.T) {
	l := newLoop(t, new(stillClock))
	const turns = 10
	var runs, reads int
	var again func()
	again = func() {
		runs++
		l.RunAfter(0, again)
		if runs == turns {
			l.Quit()
		}
	}
	l.RunAfter(0, again)
	watchReady(t, l, func() error { reads++; return nil })
	check.OK(t, start(t, l)())
	if reads < turns-1 {
		t.Fatalf("In %d turns a ready descriptor was served %d times.\nThe rule: every turn polls, with a timeout of 0 if a timer is due.", runs, reads)
	}
}

func TestAQuitBeforeRunIsRememberedAndUsedUp(t *testing.T) {
	l := newLoop(t, clock.System{})
	l.Quit()
	check.OK(t, start(t, l)())
	ran := false
	l.RunAfter(ms, func() { ran = true; l.Quit() })
	check.OK(t, start(t, l)())
	check.Equal(t, "the second Run went on until its own Quit", true, ran)
}

func TestAHandlersErrorEndsRun(t *testing.T) {
	l := newLoop(t, clock.System{})
	reads := 0
	watchReady(t, l, func() error {
		reads++
		if reads > 1 {
			l.Quit()
		}
		return errors.New("the handler failed")
	})
	check.Error(t, "the handler failed", start(t, l)())
}
