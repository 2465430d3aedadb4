package core

import "math"

const (
	Budget     = 256 // the most callbacks that one Step starts
	refileCost = 16  // what one piece of refiling counts against that

	noBudget = math.MaxInt
)

// RunExpired does all the work that is due, and returns how many timers ran.
func (s *Scheduler) RunExpired() int {
	now := s.Now()
	s.mu.Lock()
	defer s.unlock()
	s.queue.startDriving()
	defer s.queue.stopDriving()

	before := s.queue.runs()
	if s.queue.inPass() { // A panic or a stop interrupted it.
		s.sweep(now, noBudget, s.runCurrent)
		s.finishChores()
	}
	s.sweep(now, noBudget, s.runCurrent)
	s.finishChores()
	return int(s.queue.runs() - before)
}

// AppendExpired claims the timers that are due, and appends a function to run each.
func (s *Scheduler) AppendExpired(dst []func()) []func() {
	now := s.Now()
	s.mu.Lock()
	defer s.unlock()
	s.queue.startDriving()
	defer s.queue.stopDriving()

	handOver := func() {
		j := s.current
		s.current = job{}
		dst = append(dst, func() {
			s.mu.Lock()
			defer s.unlock()
			s.run(&j)
		})
		s.letOthersIn()
	}
	if s.queue.inPass() {
		s.sweep(now, noBudget, handOver)
	}
	s.sweep(now, noBudget, handOver)
	for _, c := range s.chores { // A panic or a stop has left them.
		dst = append(dst, c.finish)
	}
	s.chores = nil
	return dst
}

// Step does one Budget of the work that is due at now, if the plan calls for
// any, so that its caller can look for a stop between two Steps. It reports
// whether due work is left, for Continue or the next Step.
func (s *Scheduler) Step(now Time) (behind bool) { return s.step(now, Budget) }

func (s *Scheduler) step(now Time, budget int) (behind bool) {
	s.mu.Lock()
	defer s.unlock()
	if now.Before(s.wakeAt) {
		return false
	}
	s.wakeAt = awake
	s.queue.startDriving()
	defer s.queue.stopDriving()
	return s.spend(s.sweep(now, budget, s.runCurrent))
}

// Continue is Step, but begins no new pass.
func (s *Scheduler) Continue(now Time) (behind bool) {
	s.mu.Lock()
	defer s.unlock()
	s.queue.startDriving()
	defer s.queue.stopDriving()
	if !s.queue.inPass() {
		return s.spend(Budget)
	}
	return s.spend(s.sweep(now, Budget, s.runCurrent))
}

// spend uses what a pass has left of a budget: on a chore, or else on refiling
// ahead of need. It reports whether due work is left.
func (s *Scheduler) spend(budget int) (behind bool) {
	if budget > 0 && len(s.chores) > 0 {
		s.runChore()
		return s.isBehind()
	}
	for budget > 0 && s.queue.refileAhead() {
		s.letOthersIn()
		budget -= refileCost
	}
	return s.isBehind()
}

func (s *Scheduler) isBehind() bool { return s.queue.inPass() || len(s.chores) > 0 }

// sweep goes on with the open pass, or begins one at now, and calls start with
// each job in s.current. It returns the budget that is left, which is none if
// the pass is still open. Like all below, it is called with mu held, lets go of
// it on the way, and has it again when it returns or panics.
func (s *Scheduler) sweep(now Time, budget int, start func()) int {
	s.queue.begin(now)
	for budget > 0 {
		did := s.queue.next(&s.current, now)
		switch did {
		case claimed:
			start()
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

// runCurrent runs the job that was just claimed, where Stats can see it.
func (s *Scheduler) runCurrent() {
	s.enterCallback(s.waits.since(s.current.due))
	defer s.leaveCallback()
	s.run(&s.current)
}

func (s *Scheduler) enterCallback(dueSince Time) {
	s.calling = true
	s.dueSince = dueSince
}

func (s *Scheduler) leaveCallback() {
	s.calling = false
	s.current = job{}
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
	s.unlock()
	if j.repeats {
		s.skipMissedTicks(j)
	}
	again = j.call()
}

// skipMissedTicks is called without mu. A repeater was re-armed by the pass's
// time, but the callbacks before it may have run past more of its ticks.
func (s *Scheduler) skipMissedTicks(j *job) {
	now := s.Now()
	if now.Before(j.nextTick) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue.skipTicks(j, now)
}

// letOthersIn keeps a long pass from holding up the goroutines that schedule.
func (s *Scheduler) letOthersIn() {
	defer s.mu.Lock()
	s.unlock()
}
