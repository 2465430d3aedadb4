package core

import "slices"

// Chore is due work that one timer stands for, such as an IdleSet's members, and
// that was too much for one call. The driver calls that timer's callback again,
// after the other timers of the pass, until the work is done. The zero Chore is
// ready, and its fields are guarded by the Scheduler's lock.
type Chore struct {
	queued   bool // it is in Scheduler.chores
	job      job
	dueSince Time
}

// addChore has the callback that the driver is in called again.
func (s *Scheduler) addChore(c *Chore) {
	if s.Closed() {
		return
	}
	c.job = job{fn: s.current.fn, tick: s.current.tick}
	c.dueSince = s.dueSince
	if !c.queued {
		c.queued = true
		s.chores = append(s.chores, c)
	}
}

// runChores is called by the driver, with mu held. It hands the first chore to
// dispatch, as sweep does a timer, up to limit times. One that has more to do
// adds itself at the back, so no chore starves another.
func (s *Scheduler) runChores(limit int, dispatch func(dueSince Time)) {
	for done := 0; done < limit && len(s.chores) > 0; done++ {
		c := s.chores[0]
		s.chores[0] = nil
		s.chores = s.chores[1:]
		c.queued = false
		s.current = c.job
		dispatch(c.dueSince)
	}
}

// oldestChore returns since when the chores have waited, or Never.
func (s *Scheduler) oldestChore() Time {
	if len(s.chores) == 0 {
		return Never()
	}
	return slices.MinFunc(s.chores, func(a, b *Chore) int { return a.dueSince.Compare(b.dueSince) }).dueSince
}
