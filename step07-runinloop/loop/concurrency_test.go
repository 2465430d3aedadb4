package loop

import (
	"fmt"
	"testing"

	"example.com/timerlab/.kit/locktest"
)

func init() { locktest.StopEarly() }

func TestTheLockGuardsPendingFunctors(t *testing.T) {
	locktest.Guards(t, func() locktest.Scene {
		l, _ := watched(t)
		return locktest.Scene{
			Lock:    &l.mu,
			Guarded: func() string { return fmt.Sprint(len(l.pendingFunctors), " pendingFunctors") },
			Calls: []locktest.Call{
				{Name: "doPendingFunctors, with an empty list,", Do: l.doPendingFunctors},
				{Name: "QueueInLoop", Do: func() { l.QueueInLoop(func() {}) }},
				{Name: "Pending", Do: func() { l.Pending() }},
				{Name: "doPendingFunctors", Do: l.doPendingFunctors},
			},
		}
	})
}

func TestNoFunctorIsLostOrRunTwice(t *testing.T) {
	locktest.Atomic(t, "the list is read and replaced in one critical section.", func() locktest.Scene {
		l, _ := watched(t)
		runs := make(chan bool, 10)
		queue := func() { l.QueueInLoop(func() { runs <- true }) }
		queue()
		calls := []locktest.Call{{Name: "QueueInLoop", Do: queue}, {Name: "doPendingFunctors", Do: l.doPendingFunctors}}
		return locktest.Scene{Lock: &l.mu, Calls: calls, Fault: func() string {
			l.doPendingFunctors()
			if len(runs) != 2 {
				return fmt.Sprintf("2 functors were queued in all, and %d ran.", len(runs))
			}
			return ""
		}}
	})
}

func TestQuitAndFailFromAnotherGoroutineAreOnlyQueued(t *testing.T) {
	l, _ := watched(t)
	l.Quit()
	l.Fail(ErrRunning)
	if l.Pending() < 2 {
		t.Fatal("Quit or Fail queues no functor.\nThe rule: only the loop's thread touches quit and err.")
	}
}
