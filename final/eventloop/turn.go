package eventloop

import (
	"example.com/timerlab/final/timer"
)

// budget is the most callbacks that one stage of a turn runs. It is large enough
// that the poll between two turns costs next to nothing a callback.
const budget = 256

// PollTime returns when the poll last returned, or the zero Timestamp before
// that. In a callback it is a slightly stale Now that costs no clock read.
func (l *Loop) PollTime() timer.Timestamp { return timer.Timestamp(l.pollTime.Load()) }

// look reports whether the loop has no tasks, and whether it was told to stop.
// An idle loop counts as asleep from here on.
func (l *Loop) look() (idle, stopping bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	stopping = l.stopping()
	idle = !stopping && len(l.batch) == 0 && l.tasks.len() == 0
	l.asleep.Store(idle)
	return idle, stopping
}

// stopping is called with mu held. It asks the context directly, so that a task
// queued just after a cancel counts as later than the stop.
func (l *Loop) stopping() bool {
	if !l.tasks.sealed && l.ctx != nil && l.ctx.Err() != nil {
		l.tasks.seal()
	}
	return l.tasks.sealed
}

func (l *Loop) turn(idle bool) error {
	// Plan only after look has said that the loop is asleep: from then on, a
	// timer that this plan misses writes to the eventfd.
	events, now, err := l.poll(idle, l.timers.Plan().Add(-l.spin))
	l.asleep.Store(false)
	if err != nil {
		return err
	}
	l.pollTime.Store(now)

	l.dispatch(events)
	l.timers.Step(now, budget)
	l.runTasks()
	return nil
}
