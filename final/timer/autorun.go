package timer

import (
	"sync"
	"time"

	"example.com/timerlab/final/internal/core"
)

// WithAutoRun makes a Manager drive itself, from one time.AfterFunc. It is for a
// package that has no main to call Run from. The Manager holds no goroutine while
// it sleeps, and needs no closing.
//
// Callbacks still run one at a time and in order, though not always on the same
// goroutine. A panic in one ends the program, as with package time. Run reports
// [ErrRunning]. RunExpired and AppendExpired panic, and so does NewManager if it
// is also given a [ManualClock]: test under testing/synctest, or leave this out.
func WithAutoRun() Option { return func(m *Manager) { m.auto = &autoRun{manager: m} } }

// autoRun is a driver that exists only while there is work.
//
// No wake-up is lost. One that finds driving set does nothing, but its timer is
// already in the queue, and the driver plans once more after it has cleared
// driving. Every plan is made and given to the alarm under mu, so an older plan
// never replaces a newer one.
type autoRun struct {
	manager *Manager // fixed by WithAutoRun

	mu      sync.Mutex  // guards all below; taken before the Scheduler's lock
	driving bool        // a goroutine is in drive
	alarm   *time.Timer // nil until it is needed
	bubbled bool        // alarm belongs to a bubble of testing/synctest
}

// wake is called when the alarm may be too late.
func (a *autoRun) wake() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.driving {
		a.setAlarm()
	}
}

// drive is the alarm's callback.
func (a *autoRun) drive() {
	if !a.startDriving() {
		return
	}
	defer a.stopDriving() // Even if a callback calls runtime.Goexit.
	for {
		wait, ok := a.manager.step()
		if !ok || wait > 0 {
			return
		}
	}
}

// startDriving reports false if there is a driver already. There can be, since
// an alarm that has rung can be set again before its goroutine gets here.
func (a *autoRun) startDriving() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	wasDriving := a.driving
	a.driving = true
	return !wasDriving
}

func (a *autoRun) stopDriving() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.driving = false
	a.setAlarm()
}

// setAlarm is called with mu held.
func (a *autoRun) setAlarm() {
	timers := &a.manager.timers
	plan := timers.Plan()
	bubbled := core.InBubble()
	if a.alarm != nil && (bubbled || !a.bubbled) { // Only a bubble may touch a bubble's timer.
		a.alarm.Stop()
	}
	if plan.IsNever() {
		return
	}
	wait := plan.Sub(timers.Now())
	if a.alarm != nil && !bubbled && !a.bubbled {
		a.alarm.Reset(wait)
		return
	}
	// A timer stays with the clock that it was made on, and each bubble has its own.
	a.alarm = time.AfterFunc(wait, a.drive)
	a.bubbled = bubbled
}

func (m *Manager) mustNotDriveItself() {
	if m.auto != nil {
		panic("timer: a Manager made WithAutoRun runs its own timers")
	}
}
