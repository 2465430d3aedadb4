package core

import "time"

// pace keeps a budget from making a backlog grow.
//
// If one Step leaves due work, that work pauses for other things: a Loop's I/O
// and tasks, and in a chore's case the timers that have fallen due since. Those
// take time, and bring more work. With one Step between two pauses, the driver
// could fall further behind every time. So after a pause the backlog is owed twice
// as many runs as timers were set in it, and as much time as all its pauses have
// taken. Cheap pauses stay frequent, and costly ones become rare.
//
// The zero pace is for a driver that is not behind.
type pace struct {
	phase phase
	total time.Duration // of the pauses that have ended

	pausedAt Time   // if paused
	armings  uint64 // the Queue's count at that moment

	owedRuns  int64 // if catchingUp
	owedUntil Time
}

type phase uint8

const (
	keepingUp phase = iota
	paused
	catchingUp
)

func (p *pace) endPause(now Time, armings uint64) {
	p.phase = catchingUp
	p.total += now.Sub(p.pausedAt)
	p.owedRuns = 2 * int64(armings-p.armings)
	p.owedUntil = now.Add(p.total)
}

// stepped is called after a Step that has left due work. It reports whether that
// is owed another, and otherwise begins a pause.
func (p *pace) stepped(now Time, armings uint64) (isOwed bool) {
	p.owedRuns -= Budget
	if p.owedRuns > 0 || now.Before(p.owedUntil) {
		return true
	}
	p.phase = paused
	p.pausedAt = now
	p.armings = armings
	return false
}
