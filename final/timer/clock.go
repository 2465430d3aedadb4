package timer

import (
	"math"
	"sync/atomic"
	"time"

	"example.com/timerlab/final/internal/core"
)

// Clock is a source of time for a Manager. Any goroutine may call Now, and its
// readings must not go backwards.
type Clock interface {
	Now() Timestamp
}

// ManualClock is a Clock for tests, which moves only when it is told to. Any
// goroutine may use it.
type ManualClock struct {
	elapsed atomic.Int64 // a time.Duration
}

// NewManualClock returns a clock that reads T+0s.
func NewManualClock() *ManualClock { return new(ManualClock) }

// Now returns the clock's reading.
func (c *ManualClock) Now() Timestamp {
	return Timestamp(core.Origin()).Add(time.Duration(c.elapsed.Load()))
}

// Advance moves the clock on by d, and runs nothing. It panics if d is negative.
func (c *ManualClock) Advance(d time.Duration) {
	mustGoForward(d)
	for {
		elapsed := c.elapsed.Load()
		room := math.MaxInt64 - elapsed
		if c.elapsed.CompareAndSwap(elapsed, elapsed+min(int64(d), room)) {
			return
		}
	}
}

// maxPassesAtOnce turns an endless chain of zero delays from a hang into a panic.
const maxPassesAtOnce = 100_000

// AdvanceAndRun moves the clock on by d, stopping at each deadline on the way
// to run the managers' timers, and returns how many ran. So each callback reads
// its own deadline from the clock, and a repeater misses no tick.
//
// It panics if d is negative, if a manager is on another clock, or if timers
// are still falling due after 100,000 passes at one instant.
func (c *ManualClock) AdvanceAndRun(d time.Duration, m *Manager, more ...*Manager) int {
	mustGoForward(d)
	managers := append([]*Manager{m}, more...)
	for _, m := range managers {
		if m.clock != Clock(c) {
			panic("timer: AdvanceAndRun on a Manager that has another clock")
		}
	}
	ran := 0
	end := c.Now().Add(d)
	for passes := 0; passes < maxPassesAtOnce; passes++ {
		first, next := earliest(managers)
		if first == nil || next.After(end) {
			c.advanceTo(end)
			return ran
		}
		if c.advanceTo(next) {
			passes = 0
		}
		ran += first.RunExpired()
	}
	panic("timer: AdvanceAndRun cannot move on: a timer keeps re-adding itself with no delay")
}

// earliest returns the manager that is due first, and when, or nil.
func earliest(managers []*Manager) (first *Manager, when Timestamp) {
	for _, m := range managers {
		if next, ok := reachable(m.timers.Next()); ok && (first == nil || next.Before(when)) {
			first, when = m, next
		}
	}
	return first, when
}

// advanceTo reports whether t was ahead, so that the clock moved.
func (c *ManualClock) advanceTo(t Timestamp) bool {
	d := max(t.Sub(c.Now()), 0)
	c.Advance(d)
	return d > 0
}

func mustGoForward(d time.Duration) {
	if d < 0 {
		panic("timer: a ManualClock cannot go backwards")
	}
}
