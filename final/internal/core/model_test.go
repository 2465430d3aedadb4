package core

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"time"
)

// model is what a Scheduler must do, with no thought for speed.
type model struct {
	timers   []*modelTimer // every timer ever made
	seq      int
	passTime Time
	passOpen bool
	changes  int // cancels and moves, each of which lets Next be early once
}

type modelTimer struct {
	id                       ID
	when                     Time
	seq                      int
	delay                    time.Duration
	repeats, hasDelay, exact bool
	pending, running         bool
	claimed                  bool // it is being re-armed, which is not a move
	inPass                   bool // due when the pass began, and not touched since
}

func (t *modelTimer) live() bool { return t.pending || t.running }

func (m *model) move(t *modelTimer, when Time) {
	m.seq++
	if t.pending && !t.claimed {
		m.changes++
	}
	t.claimed = false
	t.when, t.seq, t.pending, t.running, t.inPass = when, m.seq, true, false, false
}

func (m *model) restart(t *modelTimer, from Time, d time.Duration) {
	t.delay, t.hasDelay, t.exact = max(d, minDelay), true, false
	m.move(t, from.Add(t.delay))
}

func (m *model) cancel(t *modelTimer) bool {
	was := t.pending
	if was {
		m.changes++
	}
	t.pending, t.inPass = false, false
	return was
}

func (m *model) beginPass(now Time) {
	m.passOpen = true
	m.passTime = Time{min(now.ns, horizon)}
	for _, t := range m.timers {
		t.inPass = t.pending && t.when.ns <= m.passTime.ns
	}
}

// owed returns the timer that the pass must run next, or nil.
func (m *model) owed() (first *modelTimer) {
	for _, t := range m.timers {
		if t.inPass && (first == nil || cmp.Or(t.when.Compare(first.when), t.seq-first.seq) < 0) {
			first = t
		}
	}
	return first
}

// claim starts t's run at now, and returns how many ticks it missed.
func (m *model) claim(t *modelTimer, now Time) int {
	if !t.repeats {
		t.pending, t.running, t.inPass = false, true, false
		return 0
	}
	missed := (min(now.ns, horizon) - t.when.ns) / uint64(t.delay)
	next := new(big.Int).SetUint64(missed + 1)
	next.Mul(next, big.NewInt(int64(t.delay))).Add(next, new(big.Int).SetUint64(t.when.ns))
	if !next.IsUint64() {
		next.SetUint64(never)
	}
	t.claimed = true
	m.move(t, Time{next.Uint64()})
	return int(min(missed, math.MaxInt))
}

func (m *model) pending() []*modelTimer {
	return slices.DeleteFunc(slices.Clone(m.timers), func(t *modelTimer) bool { return !t.pending })
}

// wakeBy returns the latest time to which a driver may sleep.
func (m *model) wakeBy(slack bool) uint64 {
	by := uint64(never)
	for _, t := range m.pending() {
		when := t.when
		if slack && !t.exact && t.delay > 0 {
			when = when.Add(min(t.delay/1000, time.Millisecond))
		}
		by = min(by, when.ns)
	}
	return by
}
