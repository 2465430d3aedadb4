package manager

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/step01-timestamp/clock"
)

func init() { locktest.StopEarly() }

// A driven manager has a clock that the test moves, and counts what happens.
type driven struct {
	*Manager
	manual        *clock.Manual
	tickles, runs atomic.Int32
}

func newDriven() *driven {
	d := &driven{manual: clock.NewManual()}
	d.Manager = New(d.manual, func() { d.tickles.Add(1) })
	return d
}

func (d *driven) add(period time.Duration) *Timer {
	return d.AddTimer(period, func() { d.runs.Add(1) }, false)
}

func (d *driven) runExpired() {
	for _, callback := range d.ListExpiredCallbacks() {
		callback()
	}
}

// guarded prints the manager's fields, and those of the timers.
func (d *driven) guarded(timers ...*Timer) string {
	text := fmt.Sprintf("timers=%d numCreated=%v tickled=%v previousTime=%v",
		d.timers.Len(), d.numCreated, d.tickled, d.previousTime.Sub(clock.Start))
	for _, t := range timers {
		text += fmt.Sprintf(" {next=%v period=%v callback=%t}", t.next.Sub(clock.Start), t.period, t.callback != nil)
	}
	return text
}

// call lets a millisecond pass first, so that a reading of the clock shows in previousTime.
func (d *driven) call(name string, f func()) locktest.Call {
	return locktest.Call{Name: name, Do: func() {
		d.manual.Advance(ms)
		f()
	}}
}

func TestTheLockGuardsTheManager(t *testing.T) {
	locktest.Guards(t, func() locktest.Scene {
		d := newDriven()
		return locktest.Scene{Lock: &d.mu, Guarded: func() string { return d.guarded() }, Calls: []locktest.Call{
			d.call("GetNextTimer, with no timers,", func() { d.GetNextTimer() }),
			d.call("ListExpiredCallbacks, with nothing due,", func() { d.ListExpiredCallbacks() }),
			d.call("add, at the front,", func() { d.add(ms) }),
			d.call("add, at the back,", func() { d.add(time.Hour) }),
			d.call("HasTimer", func() { d.HasTimer() }),
			d.call("Snapshot", func() { d.Snapshot() }),
			d.call("GetNextTimer", func() { d.GetNextTimer() }),
			d.call("ListExpiredCallbacks", func() { d.ListExpiredCallbacks() }),
		}}
	})
}

func TestTheLockGuardsEachTimer(t *testing.T) {
	locktest.Guards(t, func() locktest.Scene {
		d := newDriven()
		a, b := d.add(time.Hour), d.add(time.Hour)
		d.GetNextTimer()
		return locktest.Scene{Lock: &d.mu, Guarded: func() string { return d.guarded(a, b) }, Calls: []locktest.Call{
			d.call("Refresh", func() { a.Refresh() }),
			d.call("Reset, to the front,", func() { a.Reset(time.Second, true) }),
			d.call("Reset, to the back,", func() { a.Reset(2*time.Hour, false) }),
			d.call("Cancel", func() { a.Cancel() }),
			d.call("Cancel, of a cancelled timer,", func() { a.Cancel() }),
			d.call("Refresh, of a cancelled timer,", func() { a.Refresh() }),
			d.call("Reset, of a cancelled timer,", func() { a.Reset(ms, true) }),
			d.call("run, of a cancelled timer,", a.run),
			d.call("run", b.run),
		}}
	})
}

func TestNoTickleIsLost(t *testing.T) {
	locktest.Atomic(t, "the driver reads the front and clears tickled in one critical section.", func() locktest.Scene {
		d := newDriven()
		d.add(time.Hour) // The driver has been tickled, and now plans its sleep.
		var sleep time.Duration
		return locktest.Scene{Lock: &d.mu, Calls: []locktest.Call{
			{Name: "GetNextTimer", Do: func() { sleep, _ = d.GetNextTimer() }},
			{Name: "AddTimer(1s)", Do: func() { d.add(time.Second) }},
		}, Fault: func() string {
			if sleep > time.Second && d.tickles.Load() < 2 {
				return fmt.Sprintf("The driver sleeps for %v, and nobody tickles it.", sleep)
			}
			return ""
		}}
	})
}

func TestTickledIsTestedAndSetInOneStep(t *testing.T) {
	for name, toFront := range map[string]func(*driven, *Timer){
		"AddTimer(1s)": func(d *driven, _ *Timer) { d.add(time.Second) },
		"Reset(1s)":    func(_ *driven, t *Timer) { t.Reset(time.Second, true) },
	} {
		locktest.Atomic(t, "tickled is tested and set in one critical section.", func() locktest.Scene {
			d := newDriven()
			tm := d.add(time.Hour)
			d.GetNextTimer()
			d.tickles.Store(0)
			return locktest.Scene{Lock: &d.mu, Calls: []locktest.Call{
				{Name: name, Do: func() { toFront(d, tm) }},
				{Name: "AddTimer(1ms)", Do: func() { d.add(ms) }},
			}, Fault: func() string {
				if n := d.tickles.Load(); n != 1 {
					return fmt.Sprintf("The sleeping driver is tickled %d times, and not once.", n)
				}
				return ""
			}}
		})
	}
}

func TestAOneShotRunsOrIsCancelledWhoeverComesFirst(t *testing.T) {
	locktest.Atomic(t, "the callback is tested and dropped in one critical section.", func() locktest.Scene {
		d := newDriven()
		tm := d.add(0)
		var cancelled bool
		return locktest.Scene{Lock: &d.mu, Calls: []locktest.Call{
			{Name: "Cancel", Do: func() { cancelled = tm.Cancel() }},
			{Name: "ListExpiredCallbacks or run", Do: d.runExpired},
		}, Fault: func() string {
			if ran := d.runs.Load() > 0; ran == cancelled {
				return fmt.Sprintf("Cancel returned %t, and the callback ran: %t.", cancelled, ran)
			}
			return ""
		}}
	})
}

func TestAMoveNeverBringsBackACancelledTimer(t *testing.T) {
	for name, move := range map[string]func(*Timer){
		"Refresh": func(t *Timer) { t.Refresh() },
		"Reset":   func(t *Timer) { t.Reset(time.Second, true) },
	} {
		locktest.Atomic(t, "a timer is taken out and put back in one critical section.", func() locktest.Scene {
			d := newDriven()
			tm := d.add(time.Hour)
			return locktest.Scene{Lock: &d.mu, Calls: []locktest.Call{
				{Name: name, Do: func() { move(tm) }},
				{Name: "Cancel", Do: func() { tm.Cancel() }},
			}, Fault: func() string {
				if d.HasTimer() {
					return "The cancelled timer is in the tree."
				}
				return ""
			}}
		})
	}
}
