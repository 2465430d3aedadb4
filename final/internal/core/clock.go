package core

import (
	"math"
	"time"
)

// In a bubble of testing/synctest, package time has another clock, which starts
// in 2000. A deadline from one clock means nothing on the other. So a Scheduler
// goes by the clock of whoever uses it, and refuses the other one for as long as
// it has timers or a driver.

// InBubble reports whether its caller is in a bubble, where alone time.Now has
// no monotonic reading.
func InBubble() bool {
	now := time.Now()
	return now == now.Round(0) //nolint:staticcheck // Equal would ignore the reading.
}

// bubbleEnd is the last instant that a bubble's clock can show.
var bubbleEnd = Origin().Add(time.Unix(0, math.MaxInt64).Sub(Start))

// Now reads the Scheduler's clock. It is called with no lock held.
func (s *Scheduler) Now() Time {
	if s.config.Clock != nil {
		return s.config.Clock()
	}
	now := Now()
	// InBubble is slow, and the real clock never reads before the program's start.
	if now.Before(Origin()) || s.bubbled.Load() {
		s.followClock(InBubble())
	}
	return now
}

// followClock changes to the caller's clock, or panics.
func (s *Scheduler) followClock(bubbled bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if bubbled != s.bubbled.Load() {
		if s.attended || s.queue.isDriven() || s.queue.Len() > 0 {
			panic("timer: mixed clocks: a Manager or Loop is in use both inside and outside a testing/synctest bubble")
		}
		s.bubbled.Store(bubbled)
		s.waits = waits{}
		s.waits.forgetFront()
	}
	if s.planned && !s.attended {
		// The plan may have been for an alarm in a bubble that has since ended.
		s.planned = false
		s.wakeAt = Never()
	}
}

// Attend says whether a driver is in a call that sleeps by the Scheduler's clock.
func (s *Scheduler) Attend(attended bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.attended = attended
}
