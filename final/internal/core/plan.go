package core

// Next and Plan are the sleeping half of the wake-up. Each tells the driver when
// to look again, and notes that in wakeAt under the same lock. So a timer is
// either in the answer, or finds wakeAt and calls Wakeup.

// Next returns when a driver should call RunExpired.
func (s *Scheduler) Next() Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waits.forgetFront()
	s.planned = false
	s.wakeAt = s.queue.Next()
	if len(s.chores) > 0 {
		s.wakeAt = earlier(s.wakeAt, s.queue.passTime())
	}
	return s.wakeAt
}

// Plan is for a driver that calls Step. Unlike Next, it also plans a crowd's
// refiling ahead of need, and lets dense timers share a wake-up.
func (s *Scheduler) Plan() Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.isBehind():
		s.wakeAt = awake
	case s.wakeAt == awake || !s.planned: // Otherwise the last plan stands.
		s.planned = true
		s.wakeAt = s.queue.nextWork()
		if s.config.Slack {
			s.wakeAt = s.queue.withSlack(s.wakeAt)
		}
	}
	return later(s.wakeAt, longAgo) // awake is the zero Time, which a caller could not add to.
}
