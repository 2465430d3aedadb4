package core

import "math"

const (
	Budget     = 256 // the most callbacks that one Step starts
	refileCost = 16  // what one piece of refiling counts against that

	noLimit = math.MaxInt
)

// RunExpired does all the work that is due, and returns how many timers ran.
func (s *Scheduler) RunExpired() int { return s.expire(s.runCurrent) }

// AppendExpired claims the work that is due, and appends a function to run each job.
func (s *Scheduler) AppendExpired(dst []func()) []func() {
	s.expire(func(Time) {
		j := s.current
		s.current = job{}
		dst = append(dst, func() {
			s.mu.Lock()
			defer s.unlockAndCleanUp()
			s.run(&j)
		})
		s.letOthersIn()
	})
	return dst
}

func (s *Scheduler) expire(dispatch func(dueSince Time)) int {
	now := s.Now()
	s.mu.Lock()
	defer s.unlockAndCleanUp()
	s.queue.startDriving()
	defer s.queue.stopDriving()

	before := s.queue.runs()
	if s.queue.inPass() { // A panic or a budget cut the last pass short. Finish it before ours.
		s.sweep(now, noLimit, dispatch)
		s.runChores(noLimit, dispatch)
	}
	s.sweep(now, noLimit, dispatch)
	s.runChores(noLimit, dispatch)
	return int(s.queue.runs() - before)
}

// Step does one Budget of the work that is due at now, so that its caller can look
// for a stop between two. It does nothing before the time that Plan gave. It
// reports whether a backlog is owed another Step before the caller does anything else.
func (s *Scheduler) Step(now Time) (again bool) { return s.step(now, Budget) }

func (s *Scheduler) step(now Time, budget int) (again bool) {
	s.mu.Lock()
	defer s.unlockAndCleanUp()
	if now.Before(s.wakeAt) {
		return false
	}
	s.wakeAt = awake
	s.queue.startDriving()
	defer s.queue.stopDriving()

	if !s.queue.inPass() && s.pace.phase != catchingUp {
		budget = s.sweep(now, budget, s.runCurrent) // To a chore, a new pass is part of its pause.
	}
	if s.pace.phase == paused {
		s.pace.endPause(s.nowWithoutLock(), s.queue.armings())
	}
	if s.queue.inPass() {
		budget = s.sweep(now, budget, s.runCurrent)
	}
	s.spend(budget)
	if !s.isBehind() {
		s.pace = pace{}
		return false
	}
	return s.pace.stepped(s.nowWithoutLock(), s.queue.armings())
}

func (s *Scheduler) isBehind() bool { return s.queue.inPass() || len(s.chores) > 0 }

// The functions below are called with mu held. They let go of it on the way, and
// have it again when they return or panic.

// spend uses what a pass has left of a budget: on a chore, or else on refiling ahead of need.
func (s *Scheduler) spend(budget int) {
	if budget > 0 && len(s.chores) > 0 {
		s.runChores(1, s.runCurrent)
		return
	}
	for budget > 0 && s.queue.refileAhead() {
		s.letOthersIn()
		budget -= refileCost
	}
}

// sweep goes on with the open pass, or begins one at now. It claims each job into
// s.current, and calls dispatch to run it or hand it over. It returns the budget
// that is left, which is none if the pass is still open.
func (s *Scheduler) sweep(now Time, budget int, dispatch func(dueSince Time)) int {
	s.queue.begin(now)
	for budget > 0 {
		did := s.queue.next(&s.current, now)
		switch did {
		case claimed:
			dispatch(s.waits.since(s.current.due))
			budget--
		case refiled:
			s.letOthersIn()
			budget -= refileCost
		case passDone:
			s.waits.passEnded(s.queue.passTime())
			return budget
		}
	}
	return 0
}

// runCurrent runs s.current, where Stats and a Host can see it.
func (s *Scheduler) runCurrent(dueSince Time) {
	s.calling = true
	s.dueSince = dueSince
	defer func() {
		s.calling = false
		s.current = job{}
	}()
	s.run(&s.current)
}

// run calls a job's callback with no lock held, and finishes the job even if that panics.
func (s *Scheduler) run(j *job) {
	again := true
	defer func() {
		s.mu.Lock()
		if again {
			s.queue.finish(j)
		} else {
			s.queue.Cancel(j.id)
		}
	}()
	s.unlockAndCleanUp()
	if j.repeats {
		s.skipMissedTicks(j)
	}
	again = j.call()
}

// nowWithoutLock reads the clock, which may be a user's and must not find mu held.
func (s *Scheduler) nowWithoutLock() Time {
	defer s.mu.Lock()
	s.unlockAndCleanUp()
	return s.Now()
}

// letOthersIn keeps a long pass from holding up the goroutines that schedule.
func (s *Scheduler) letOthersIn() {
	defer s.mu.Lock() // Even if a cleanup panics.
	s.unlockAndCleanUp()
}

// skipMissedTicks, unlike those, is called without mu. A repeater was re-armed by
// the pass's time, but the callbacks before it may have run past more of its ticks.
func (s *Scheduler) skipMissedTicks(j *job) {
	now := s.Now()
	if now.Before(j.nextTick) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue.skipTicks(j, now)
}
