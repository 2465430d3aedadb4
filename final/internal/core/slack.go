package core

import "time"

// To share a wake-up, a timer may be late by its delay over slackDivisor, and by
// maxSlack at most.
const (
	slackDivisor = 1000
	maxSlack     = time.Millisecond
)

func (n *node) slack() uint64 {
	if n.flags&exact != 0 {
		return 0
	}
	return uint64(min(max(n.delay, 0)/slackDivisor, maxSlack))
}

// withSlack returns how long a wake-up that is needed at the given time can be
// put off. Slack only spaces wake-ups out: a timer that follows a quiet
// millisecond has nothing to gain from it, and runs on time.
func (q *Queue) withSlack(needed Time) Time {
	limit := q.pass.time.Add(maxSlack)
	if !needed.Before(limit) {
		return needed
	}
	return Time{q.ordered.latestWake(limit.ns)}
}

// relax is the Queue's part of Host.Relax.
func (q *Queue) relax(id ID, d time.Duration) {
	if n := q.active.find(id); n != nil {
		n.delay = d
		n.flags &^= exact
	}
}
