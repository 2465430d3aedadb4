package core

import "time"

// A timer may be late by its delay divided by slackDivisor, and by maxSlack at
// most, to share a wake-up.
const (
	slackDivisor = 1000
	maxSlack     = uint64(time.Millisecond)
)

// Plan returns when an event loop should next call Step. Unlike Next, it also
// plans the wheel's work ahead of need, and lets dense timers share a wake-up.
// A timer that needs an earlier Step, added later, calls Wakeup.
func (s *Scheduler) Plan() Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.wakeAt != 0 || s.queue.pass.end != 0 {
		return Time{s.wakeAt} // The plan stands, or is to finish the pass at once.
	}
	q := &s.queue
	q.settle()
	q.wheel.needed = never
	chores, first := q.wheel.attention(), q.first().when
	s.wakeAt = min(chores, first)
	// Slack only spaces wake-ups out. A timer that follows a quiet
	// millisecond has nothing to gain from it, and runs on time.
	if limit := min(chores, s.lastPass+maxSlack); s.config.Slack && first < limit {
		s.wakeAt = q.latestWake(limit)
	}
	return Time{s.wakeAt}
}

// Step does up to about budget callbacks' worth of work, if the plan calls for
// any at now. A pass that needs more stays open for the next Step.
func (s *Scheduler) Step(now Time, budget int) {
	s.mu.Lock()
	due := s.wakeAt <= now.ns
	if due {
		s.wakeAt, s.lastPass = 0, now.ns
	}
	s.mu.Unlock()
	if due {
		s.queue.drive(guard{&s.mu}, now, budget, nil)
	}
}

// latestWake returns the last moment, up to limit, that is within the slack of
// every timer that has left the wheel. It visits only those due by then.
func (q *Queue) latestWake(limit uint64) uint64 {
	for _, e := range q.lane.entries[q.lane.front:] {
		if e.when >= limit {
			break
		}
		if n := q.nodes.at(e.slot); n.seq == e.seq {
			limit = min(limit, n.latest())
		}
	}
	return q.latestInHeap(0, limit)
}

func (q *Queue) latestInHeap(i int, limit uint64) uint64 {
	if i < len(q.heap) && q.heap[i].when < limit {
		limit = min(limit, q.nodes.at(q.heap[i].slot).latest())
		for child := 1; child <= arity; child++ {
			limit = q.latestInHeap(arity*i+child, limit)
		}
	}
	return limit
}

// latest returns a timer's deadline plus its slack.
func (n *node) latest() uint64 {
	if n.flags&exact != 0 || n.delay <= 0 {
		return n.when
	}
	return n.when + min(uint64(n.delay)/slackDivisor, maxSlack)
}

// attention returns when a timer in place p first needs the driver. A wide
// bucket needs it on ripening, as it may hold too many timers to refile at the
// last moment. A bucket of level 0 is not worth a wake-up of its own.
func attention(p place, when uint64) uint64 {
	if p >= 2*ringSize {
		return ripens(uint(p/ringSize)-1, when)
	}
	return when
}

// attention returns when the wheel next needs the driver. That is in the past
// for as long as a bucket is ripe.
func (w *wheel) attention() uint64 {
	t := uint64(never)
	for level := range uint(levels) {
		if w.occupied[level+1] == 0 {
			continue
		}
		p, start := w.first(level)
		if ripens(level, start) <= w.cursor {
			return w.cursor
		}
		t = min(t, attention(p, w.buckets[p].earliest))
	}
	return t
}
