package eventloop

import (
	"testing"
	"time"

	"example.com/timerlab/final/internal/core"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// Otherwise one bad moment would make I/O wait behind every later crowd.
//
// Guarantee 7.
func TestALoopThatHasCaughtUpOwesItsTimersNothing(t *testing.T) {
	l := new(Loop)
	l.timers.Init(core.Config{Wakeup: func() {}})
	for range 3 * core.Budget {
		l.RunAfter(0, func() {})
	}
	l.turn.polledAt = core.Now()
	l.runTimers()
	check.Equal(t, "timers left after one turn", 2*core.Budget, l.Len())
	l.pauses.total = time.Hour
	l.runTimers()
	check.Equal(t, "timers left after a long pause", 0, l.Len())
	check.Equal(t, "the time that is owed", 0, l.pauses.total)
}
