package core

import "slices"

// chore is due work that one timer stands for, such as an IdleSet's members, and
// that was too much for its callback. The driver does the rest in batches, after
// the other timers of the pass.
type chore struct {
	batch    func() (more bool)
	dueSince Time
}

func (c chore) finish() {
	for c.batch() {
	}
}

// finishChores, like runChore, is called by the driver with mu held.
func (s *Scheduler) finishChores() {
	for len(s.chores) > 0 {
		s.runChore()
	}
}

// runChore runs one batch of the first chore. If it has more, or panics, it goes
// to the back, so that no chore starves another.
func (s *Scheduler) runChore() {
	c := s.chores[0]
	s.chores[0] = chore{}
	s.chores = s.chores[1:]
	s.enterCallback(c.dueSince)
	more := true
	defer func() {
		s.mu.Lock()
		if more {
			s.addChore(c.batch)
		}
		s.leaveCallback()
	}()
	s.unlock()
	more = c.batch()
}

// addChore is for the rest of the callback that the driver is in.
func (s *Scheduler) addChore(batch func() bool) {
	if !s.Closed() {
		s.chores = append(s.chores, chore{batch, s.dueSince})
	}
}

// oldestChore returns since when the chores have waited, or Never.
func (s *Scheduler) oldestChore() Time {
	if len(s.chores) == 0 {
		return Never()
	}
	return slices.MinFunc(s.chores, func(a, b chore) int { return a.dueSince.Compare(b.dueSince) }).dueSince
}
