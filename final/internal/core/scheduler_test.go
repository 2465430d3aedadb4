package core

import (
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestUnlockAndWakeWakesOnceWithNoLockHeld(t *testing.T) {
	const sleepsUntil = 100
	for _, c := range []struct {
		what               string
		when, nextRefileAt uint64
		planned            bool
		wakeUps            int
	}{
		{"a later timer", 101, never, true, 0},
		{"a timer at wakeAt", 100, 100, true, 0},
		{"an earlier timer", 99, never, false, 1},
		{"earlier refiling, which is planned", 101, 99, true, 1},
		{"earlier refiling, which is not planned", 101, 99, false, 0},
	} {
		var s Scheduler
		wakeUps := 0
		s.Init(Config{Wakeup: func() {
			wakeUps++
			check.Equal(t, "mu is free when Wakeup is called", true, s.isUnlocked())
			check.Equal(t, "wakeAt is awake when Wakeup is called", true, s.wakeAt == awake)
		}})
		s.wakeAt, s.planned, s.queue.ordered.wheel.nextRefileAt = Time{sleepsUntil}, c.planned, c.nextRefileAt
		for range 2 {
			s.mu.Lock()
			s.unlockAndWake(Time{c.when})
			check.Equal(t, "mu is free after unlockAndWake of "+c.what, true, s.isUnlocked())
			check.Equal(t, "wake-ups for "+c.what, c.wakeUps, wakeUps)
		}
		check.Equal(t, "wakeAt is kept, for "+c.what, c.wakeUps == 0, s.wakeAt.ns == sleepsUntil)
	}
}

func TestCancelAnswersUnderTheLockAndWakesNobody(t *testing.T) {
	l, ended := newSimulatedLoop(false), false
	id := l.RunAfter(time.Second, func() {})
	HostOf(id).Attach(id, 0, func() bool {
		ended = true
		return true
	})
	l.Next()
	l.config.Wakeup = func() { t.Error("Cancel woke the driver") }
	l.mu.Lock()
	var first bool
	done := check.WaitsForLock(t, "Cancel", func() { first = l.Cancel(id) })
	l.mu.Unlock()
	check.Receive(t, "Cancel to return", done)
	check.Equal(t, "Cancel released mu by unlockAndCleanUp, which calls onEnd", true, l.isUnlocked() && ended)
	check.Equal(t, "Cancel, twice", []bool{true, false}, []bool{first, l.Cancel(id)})
	check.Equal(t, "mu is free after a Cancel that found nothing", true, l.isUnlocked())
}

func (s *Scheduler) isUnlocked() bool {
	ok := s.mu.TryLock()
	if ok {
		s.mu.Unlock()
	}
	return ok
}

// ResetFromStart lets go of the lock to read the clock, and another move comes in between.
//
// Guarantee 14.
func TestResetFromStartGoesByAMoveThatOvertookIt(t *testing.T) {
	var s Scheduler
	now, meanwhile := Origin(), func() {}
	s.Init(Config{Wakeup: func() {}, Clock: func() Time {
		run := meanwhile
		meanwhile = func() {}
		run()
		return now
	}})
	id := s.RunAfter(time.Hour, func() {})
	now = now.Add(time.Minute)
	meanwhile = func() { s.Refresh(id) }
	s.ResetFromStart(id, time.Second)
	when, _ := s.Deadline(id)
	check.Equal(t, "the deadline, from the Refresh", time.Second, when.Sub(now))
}
