package core

import (
	"testing"
	"time"
)

const crowd = 1000 * blockSize

// parked counts the timers that are still in the wheel.
func (q *Queue) parked() (n int) {
	for slot := range q.active.lastSlot + 1 {
		if q.active.at(slot).place == inWheel {
			n++
		}
	}
	return n
}

// This is how a Queue, or a Manager in a loop of one's own, is driven.
//
// Guarantee 7.
func TestATimerJustBeforeACrowdWaitsForOneBlock(t *testing.T) {
	for _, arrival := range []int{0, crowd / 2, crowd - 1} {
		var q Queue
		q.RunExpired(Origin())
		when, sorted := Origin().Add(time.Minute), -1
		for i := range crowd {
			if i == arrival {
				q.Add(when.Add(-800*time.Microsecond), 0, func() { sorted = crowd - q.parked() })
			} else {
				q.Add(when, 0, func() {})
			}
		}
		if ran := q.RunExpired(q.Next()); ran != 1 || sorted != blockSize {
			t.Errorf("as timer %d: %d ran, after %d had left the wheel", arrival, ran, sorted)
		}
	}
}

// crowdedLoop returns a loop with a crowd of timers that were moved from when to
// later, so that when comes with nothing to run and everything to refile.
func crowdedLoop() (l *simulatedLoop, when Time) {
	l = newSimulatedLoop(false)
	when = l.now.Add(time.Minute)
	for range crowd {
		l.ResetAt(l.RunAt(when, func() {}), when.Add(time.Hour))
	}
	return l, when
}

func (s *orderedSet) blocksDueBy(when Time) (n int) {
	for _, level := range s.wheel.levels {
		for _, key := range level.entries {
			if key.when <= when.ns {
				n++
			}
		}
	}
	return n
}

// Guarantee 7.
func TestAStepRefilesNoMoreThanItsBudget(t *testing.T) {
	for name, early := range map[string]time.Duration{"ahead of need": time.Second, "when due": 0} {
		l, when := crowdedLoop()
		before := l.queue.ordered.blocksDueBy(when)
		l.Plan()
		l.Step(when.Add(-early))
		if emptied := before - l.queue.ordered.blocksDueBy(when); emptied < 1 || emptied > 16 {
			t.Errorf("%s, one Step emptied %d blocks", name, emptied)
		}
	}
}

// Guarantee 7.
func TestTheLockIsReleasedBetweenBlocks(t *testing.T) {
	for name, drive := range map[string]func(*simulatedLoop, Time){
		"RunExpired":          func(l *simulatedLoop, when Time) { l.now = when; l.RunExpired() },
		"Step, ahead of need": func(l *simulatedLoop, when Time) { l.Plan(); l.step(when.Add(-time.Second), 100*Budget) },
	} {
		l, when := crowdedLoop()
		left := l.queue.ordered.blocksDueBy(when)
		// An onEnd is called at the next unlock, so this plays another
		// goroutine that takes the lock at every chance.
		var other cleanup
		other = func() bool {
			l.mu.Lock()
			defer l.mu.Unlock()
			now := l.queue.ordered.blocksDueBy(when)
			if left-now > 1 {
				t.Errorf("%s emptied %d blocks without unlocking", name, left-now)
			}
			left, l.queue.extras.ended = now, other
			return true
		}
		l.queue.extras.ended = other
		drive(l, when)
		if left != 0 {
			t.Errorf("%s left %d blocks", name, left)
		}
	}
}

// Guarantee 7.
func TestPlanDoesNotGoByWhatNextSaid(t *testing.T) {
	l, when := crowdedLoop()
	if next, plan := l.Next(), l.Plan(); next != when || when.Sub(plan) < time.Second {
		t.Errorf("Next is %v ahead of the crowd, and Plan %v", when.Sub(next), when.Sub(plan))
	}
}
