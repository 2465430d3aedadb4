package loop

import (
	"testing"

	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/rules"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
)

// The rules run in synctest bubbles, where the stand-in for epoll cannot.
func TestTheQueuesRules(t *testing.T) {
	rules.Check(t, func(t *testing.T) rules.Lesson {
		l := newLoop(t, clock.System{})
		var turned bool
		watchReady(t, l, func() error {
			turned = true
			l.Quit()
			return nil
		})
		oneTurn := func() {
			// After a panic, the first Run only uses up the Quit of that turn.
			turned = false
			for !turned {
				check.OK(t, l.Run())
			}
		}
		return rules.Lesson{Timers: l, Now: timestamp.Now, Pass: oneTurn}
	})
}
