package timer

import (
	"runtime"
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
	bubble  core.Bubble // whose clock alarm goes by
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

// startDriving reports false if there is a driver already, or the alarm that rang
// has been dropped. Anything can happen before its goroutine gets here.
func (a *autoRun) startDriving() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.driving || a.alarm == nil || a.bubble != core.CurrentBubble() {
		return false
	}
	a.driving = true
	return true
}

func (a *autoRun) stopDriving() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.driving = false
	a.setAlarm()
}

// setAlarm is called with mu held.
func (a *autoRun) setAlarm() {
	plan := a.manager.timers.Plan()
	bubble := core.CurrentBubble()
	if bubble != a.bubble {
		a.dropAlarm()
		a.bubble = bubble
	}
	if plan.IsNever() {
		if a.alarm != nil {
			a.alarm.Stop()
		}
		return
	}
	wait := plan.Sub(a.now())
	if a.alarm == nil {
		a.alarm = time.AfterFunc(wait, a.drive)
	} else {
		a.alarm.Reset(wait)
	}
}

// now is Manager.Now without its change of clock, which would call retire with mu held.
func (a *autoRun) now() core.Time {
	if clock := a.manager.clock; clock != nil {
		return core.Time(clock.Now())
	}
	return core.Now()
}

// dropAlarm is called with mu held, perhaps from another clock's side.
func (a *autoRun) dropAlarm() {
	if a.alarm != nil && a.bubble == core.NoBubble { // Only a bubble may touch its own timers.
		a.alarm.Stop()
	}
	a.alarm = nil
}

// retire is called before a Manager with no timers goes into or out of a bubble.
// A test that has seen its last callback may get there before that callback's
// goroutine has ended, so retire waits for that. It counts its tries, since a
// bubble's clock would stand still meanwhile.
func (a *autoRun) retire() {
	const tries = 1 << 24 // some seconds
	for range tries {
		if a.tryToRetire() {
			return
		}
		runtime.Gosched()
	}
}

func (a *autoRun) tryToRetire() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.driving {
		a.dropAlarm()
	}
	return !a.driving
}

func (m *Manager) mustNotDriveItself() {
	if m.auto != nil {
		panic("timer: a Manager made WithAutoRun runs its own timers")
	}
}
