package eventloop

import (
	"example.com/timerlab/final/internal/core"
	"example.com/timerlab/final/internal/funcname"
	"example.com/timerlab/final/timer"
)

// Stats reports what the loop is doing. It does not wait for a callback, so a
// watchdog can call it while the loop is stuck.
//
// Running also names a task or a Channel's callback. The loop is then behind by
// at least the time since it last polled, even if no timer is due.
func (l *Loop) Stats() timer.Stats {
	s := timer.Stats(l.timers.Stats())
	// In this order, a caller that is held up cannot blame the loop for that.
	now := core.Now()
	if code := funcname.Code(l.running.Load()); code != 0 {
		s.Running = code.String()
		s.Behind = max(s.Behind, now.Sub(l.pollTime.Load()))
	}
	return s
}
