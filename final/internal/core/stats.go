package core

import (
	"cmp"
	"time"

	"example.com/timerlab/final/internal/funcname"
)

// Stats has the fields of timer.Stats.
type Stats struct {
	Pending int
	Ran     uint64
	Behind  time.Duration
	Running string
}

// Stats reports what the Scheduler is doing.
func (s *Scheduler) Stats() Stats {
	now := s.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	stats := Stats{Pending: s.queue.Len(), Ran: s.queue.runs()}
	oldest := earlier(s.waits.since(s.queue.oldestDeadline(now)), s.oldestChore())
	if s.calling {
		j := &s.current
		oldest = earlier(oldest, s.dueSince)
		stats.Running = cmp.Or(j.name, funcname.Of(j.fn), funcname.Of(j.tick)).String()
	}
	stats.Behind = max(now.Sub(oldest), 0)
	return stats
}

// waits is how Stats knows how long a timer has waited. One that is set for
// yesterday has not waited since yesterday, and a node has no room for when it
// was set. But only the longest wait matters, so one time serves for all.
type waits struct {
	floor Time // no pending timer has waited since before this
	front Time // a timer set for this or later has waited no longer than some other
}

// since returns when a pending timer with this deadline began to wait.
func (w *waits) since(deadline Time) Time { return later(deadline, w.floor) }

// passEnded is given the pass's time. Any timer left from before that was set after it.
func (w *waits) passEnded(at Time) {
	w.floor = later(w.floor, at)
	w.forgetFront()
}

// forgetFront is for when the earliest timer may have gone.
func (w *waits) forgetFront() { w.front = Never() }

// lockToSet takes mu, in order to set a timer for a time that may be past. Only
// a timer that goes ahead of all others needs the clock.
func (s *Scheduler) lockToSet(when Time) {
	s.mu.Lock()
	if s.wouldBeFirst(when) {
		s.mu.Unlock()
		s.lockToBackdate()
	}
}

// lockToSetAfter is lockToSet for a delay.
func (s *Scheduler) lockToSetAfter(d time.Duration) {
	if d < 0 {
		s.lockToBackdate()
	} else {
		s.mu.Lock()
	}
}

// wouldBeFirst is called with mu held. front usually spares it asking the queue.
func (s *Scheduler) wouldBeFirst(when Time) bool {
	return when.Before(s.waits.front) && s.isBeforeNext(when)
}

func (s *Scheduler) isBeforeNext(when Time) bool {
	if s.bubble.Load() != NoBubble {
		return true // There every call reads the clock, to see that it is the right one.
	}
	s.waits.front = s.queue.Next()
	return when.Before(s.waits.front)
}

// lockToBackdate takes mu, and makes sure that a timer which is set now seems to
// have waited no longer than those that are there already.
func (s *Scheduler) lockToBackdate() {
	now := s.Now()
	s.mu.Lock()
	s.queue.setTime(now)
	oldest := s.queue.oldestDeadline(now)
	s.waits.floor = s.waits.since(earlier(oldest, now))
}
