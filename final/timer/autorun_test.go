package timer

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/timerlab/step01-timestamp/kit/check"
)

// autoRig is a Manager that drives itself in a bubble, where a wake-up that is
// lost shows as a timer that is late.
type autoRig struct {
	*Manager
	start   time.Time
	log     []string
	readNow func() // if not nil, it runs once, at the next reading of the clock
}

type hookedClock struct{ rig *autoRig }

func (c hookedClock) Now() Timestamp {
	if hook := c.rig.readNow; hook != nil {
		c.rig.readNow = nil
		hook()
	}
	return Now()
}

func withAutoRig(t *testing.T, want []string, test func(*testing.T, *autoRig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &autoRig{start: time.Now()}
		r.Manager = NewManager(WithAutoRun(), WithClock(hookedClock{r}))
		test(t, r)
		synctest.Sleep(day)
		check.Equal(t, "runs", want, r.log)
	})
}

// at schedules a callback that logs the time, and then calls each of then.
func (r *autoRig) at(d time.Duration, then ...func()) {
	r.RunAt(At(r.start.Add(d)), func() {
		r.log = append(r.log, fmt.Sprint(time.Since(r.start)))
		for _, fn := range then {
			fn()
		}
	})
}

// Guarantee 8.
func TestAnEarlierTimerResetsTheAlarmOfAManagerThatDrivesItself(t *testing.T) {
	withAutoRig(t, []string{"1s", "1m0s", "1h0m0s"}, func(_ *testing.T, r *autoRig) {
		r.at(time.Hour)
		r.at(time.Second)
		r.at(time.Minute)
	})
}

// The wake-up finds driving set, after the driver's last look.
//
// Guarantee 8.
func TestATimerAddedJustBeforeTheDriverLeavesIsNotMissed(t *testing.T) {
	withAutoRig(t, []string{"1s", "1h0m0s"}, func(t *testing.T, r *autoRig) {
		r.at(time.Hour)
		check.Equal(t, "startDriving", true, r.auto.startDriving())
		r.step()
		r.at(time.Second)
		r.auto.stopDriving()
	})
}

// One goroutine has its plan, and has yet to set the alarm, when another adds an
// earlier timer. The second must wait, or the older plan would win.
//
// Guarantee 8.
func TestAnOlderPlanNeverReplacesANewerOne(t *testing.T) {
	withAutoRig(t, []string{"1s", "1h0m0s"}, func(t *testing.T, r *autoRig) {
		r.at(time.Hour)
		var added <-chan struct{}
		r.readNow = func() { added = check.WaitsForLock(t, "the second wake-up", func() { r.at(time.Second) }) }
		r.auto.wake()
		<-added
	})
}

// An alarm that has rung is set again, and rings while its first goroutine is in a callback.
//
// Guarantee 14.
func TestASecondAlarmStartsNoSecondDriver(t *testing.T) {
	withAutoRig(t, []string{"1s", "1m1s"}, func(_ *testing.T, r *autoRig) {
		r.at(time.Second, func() { time.Sleep(time.Minute) })
		r.at(2 * time.Second)
		time.Sleep(3 * time.Second)
		r.auto.drive()
	})
}

// Guarantee 9.
func TestAManagerThatDrivesItselfOutlivesGoexit(t *testing.T) {
	withAutoRig(t, []string{"1s", "1s", "2s"}, func(_ *testing.T, r *autoRig) {
		r.at(time.Second, runtime.Goexit)
		r.at(time.Second)
		r.at(2 * time.Second)
	})
}

// Guarantee 10.
func TestCloseStopsTheAlarm(t *testing.T) {
	withAutoRig(t, nil, func(t *testing.T, r *autoRig) {
		r.at(time.Second)
		check.OK(t, r.Close())
		check.Equal(t, "the alarm was set", false, r.auto.alarm.Stop())
	})
}

// Guarantee 8.
func TestAManagerThatDrivesItselfSleepsWithNoGoroutine(t *testing.T) {
	m := NewManager(WithAutoRun())
	m.RunAfter(time.Hour, func() {})
	fired := make(chan struct{})
	m.RunAfter(time.Millisecond, func() { close(fired) })
	check.Receive(t, "the timer", fired)
	check.Eventually(t, "its goroutine to end", func() bool {
		stacks := make([]byte, 1<<20)
		return !strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "autoRun")
	})
	check.OK(t, m.Close())
}

// Guarantee 6.
func TestNobodyElseDrivesAManagerThatDrivesItself(t *testing.T) {
	m := NewManager(WithAutoRun())
	check.Error(t, ErrRunning.Error(), m.Run(t.Context()))
	check.Panics(t, "WithAutoRun", func() { m.RunExpired() })
	check.Panics(t, "WithAutoRun", func() { m.AppendExpired(nil) })
	check.Panics(t, "ManualClock", func() { NewManager(WithAutoRun(), WithClock(NewManualClock())) })
}

// Guarantee 9.
func TestAPanicOnAManagerThatDrivesItselfEndsTheProgram(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("it needs a second process")
	}
	const inChild = "TIMER_TEST_PANIC"
	if os.Getenv(inChild) != "" {
		NewManager(WithAutoRun()).RunAfter(0, func() { panic("boom") })
		time.Sleep(time.Minute)
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), inChild+"=1")
	output, err := child.CombinedOutput()
	if err == nil || !strings.HasPrefix(string(output), "panic: boom") {
		t.Errorf("the child ended with %v:\n%s", err, output)
	}
}

// A real alarm has rung, and its goroutine starts only when a bubble has the Manager.
//
// Guarantee 17.
func TestAnAlarmFromBeforeABubbleDrivesNothing(t *testing.T) {
	m := NewManager(WithAutoRun())
	m.Cancel(m.RunAfter(time.Hour, func() {}))
	for _, use := range []func(){
		func() { m.Now() },
		func() { m.RunAfter(time.Hour, func() { t.Error("it ran early") }) },
	} {
		synctest.Test(t, func(*testing.T) { use() })
		check.Equal(t, "startDriving", false, m.auto.startDriving())
	}
}
