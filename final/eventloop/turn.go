package eventloop

import (
	"example.com/timerlab/final/internal/core"
	"example.com/timerlab/final/timer"
)

// turn is the work that is left of the current turn. Each piece is struck off
// before it runs. So after a panic, the next Run goes on with the piece behind
// it, and a callback that always panics still gets only its own share.
type turn struct {
	polledAt core.Time    // when the last poll began; no later timer may run
	pollErr  error        // why that poll failed
	ready    []readyEvent // what it found
	served   int          // how many of those are struck off

	timersOwed bool     // the timers have yet to get their step
	tasksOwed  bool     // the batch has yet to be taken
	batch      []func() // the tasks in hand
}

// PollTime returns when the loop last started, polled or woke, or the zero
// Timestamp before that. In a callback it is a slightly stale Now that costs no
// clock read.
func (l *Loop) PollTime() timer.Timestamp { return timer.Timestamp(l.pollTime.Load()) }

// look reports whether the loop has no tasks, and whether it was told to stop.
func (l *Loop) look() (idle, stopping bool) {
	l.state.Store(looking) // This must come first: see wake.
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sealIfContextEnded()
	return l.tasks.len() == 0, l.tasks.sealed
}

// sealIfContextEnded is called with mu held. It asks the context directly, so
// that a task queued just after a cancel counts as later than the stop.
func (l *Loop) sealIfContextEnded() {
	if !l.tasks.sealed && l.ctx != nil && l.ctx.Err() != nil {
		l.tasks.seal()
	}
}

// beginTurn finds the next turn's work. An idle loop first waits for some.
func (l *Loop) beginTurn(idle bool) error {
	alarm := l.timers.Plan().Add(-l.spin)
	now := core.Now()
	if idle && now.Before(alarm) {
		if err := l.sleep(now, alarm); err != nil {
			return err
		}
	}
	if !now.Before(l.turn.polledAt) { // Parking polls, so it has often been done.
		l.poll()
	}
	l.turn.timersOwed, l.turn.tasksOwed = true, true
	return l.turn.pollErr
}

// poll finds every Channel that is ready, without waiting.
func (l *Loop) poll() {
	// The clock comes first. Whatever was ready at this reading is in the poll,
	// and so is served before the timers that were due at it.
	l.turn.polledAt = core.Now()
	l.pollTime.Store(l.turn.polledAt)
	events, err := l.poller.poll()
	l.turn.ready = l.turn.ready[:0]
	l.turn.served = 0
	l.turn.pollErr = err
	if len(events) > 0 {
		l.findChannels(events)
	}
}

// finishTurn makes the turn's callbacks, on the goroutine whose number is self.
func (l *Loop) finishTurn(self uint64) {
	l.goroutine.Store(self)
	l.runChannels()
	if l.turn.timersOwed {
		l.turn.timersOwed = false
		l.runTimers()
	}
	l.runTasks()
	l.goroutine.Store(0)
}

// runTimers gives the timers one Step, or as many as a backlog is owed.
func (l *Loop) runTimers() {
	again := l.timers.Step(l.turn.polledAt)
	for again && !l.toldToStop() {
		again = l.timers.Step(l.turn.polledAt)
	}
}

func (l *Loop) toldToStop() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sealIfContextEnded()
	return l.tasks.sealed
}
