package forward

import (
	"fmt"
	"testing"

	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step05-set-and-active/timerset"
)

func init() { locktest.StopEarly() }

// held returns a rig whose loop runs only what is sent to onLoop, so that an add from
// elsewhere stays in flight.
func held(t *testing.T) (r *rig, onLoop func(func())) {
	r = newRig(t)
	work, done := make(chan func()), make(chan bool)
	r.loop.QueueInLoop(func() {
		for f := range work {
			f()
			done <- true
		}
	})
	onLoop = func(f func()) {
		work <- f
		<-done
	}
	onLoop(func() {})
	t.Cleanup(func() { close(work) })
	return r, onLoop
}

func TestTheLockGuardsInFlight(t *testing.T) {
	locktest.Guards(t, func() locktest.Scene {
		r, onLoop := held(t)
		var id timerset.ID
		cancel := func() { onLoop(func() { r.cancelInLoop(id) }) }
		return locktest.Scene{
			Lock:    &r.mu,
			Guarded: func() string { return fmt.Sprint("inFlight=", r.inFlight) },
			Calls: []locktest.Call{
				{Name: "AddTimer", Do: func() { id = r.add() }},
				{Name: "InFlight", Do: func() { r.InFlight() }},
				{Name: "land, for an ID in flight,", Do: cancel},
				{Name: "land, for an ID that has landed,", Do: cancel},
			},
		}
	})
}

func TestATimerIsInFlightBeforeItIsSent(t *testing.T) {
	r, _ := held(t)
	r.mu.Lock()
	added := check.WaitsForLock(t, "AddTimer", func() { r.add() })
	sent := r.loop.Pending()
	r.mu.Unlock()
	check.Receive(t, "AddTimer to return", added)
	if sent > 0 {
		t.Fatal("AddTimer sends the timer before it is in inFlight, so the loop could take it for cancelled")
	}
}
