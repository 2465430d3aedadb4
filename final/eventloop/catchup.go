package eventloop

import (
	"time"

	"example.com/timerlab/final/internal/core"
)

// A turn usually gives the timers one Step. If that leaves due work, the loop
// pauses it to serve I/O and tasks, which take time and add timers. With a fixed
// share, the timers could then fall further behind in every turn. So after a
// pause they get twice as many runs as were added in it, and as much time as all
// the pauses so far have taken. Cheap pauses stay frequent, and costly ones
// become rare.

// pauses is what has happened since the timers fell behind.
type pauses struct {
	active  bool          // the last turn left due work
	began   core.Time     // when it did
	armings uint64        // the Scheduler's count, at that moment
	total   time.Duration // of the earlier pauses
}

// runTimers is the timers' part of a turn.
func (l *Loop) runTimers() {
	owedRuns, owedUntil := l.endPause()
	behind := l.timers.Step(l.turn.polledAt)
	for behind {
		owedRuns -= core.Budget
		now := core.Now()
		isPaid := owedRuns <= 0 && !now.Before(owedUntil)
		if isPaid || l.toldToStop() {
			l.pauses.active = true
			l.pauses.began = now
			l.pauses.armings = l.timers.Armings()
			return
		}
		behind = l.timers.Continue(l.turn.polledAt)
	}
	l.pauses.total = 0
}

// endPause returns what the timers are owed, which is nothing unless they were paused.
func (l *Loop) endPause() (runs int64, until core.Time) {
	p := &l.pauses
	if !p.active {
		return 0, core.Time{}
	}
	p.active = false
	now := core.Now()
	p.total += now.Sub(p.began)
	return 2 * int64(l.timers.Armings()-p.armings), now.Add(p.total)
}

func (l *Loop) toldToStop() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sealIfContextEnded()
	return l.tasks.sealed
}
