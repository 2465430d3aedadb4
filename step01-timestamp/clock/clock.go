// Package clock lets code be handed the time instead of fetching it. The same
// timer queue then runs on the real clock in a server, and in a test on a clock
// that moves only when told to.
package clock

import (
	"sync/atomic"
	"time"

	"example.com/timerlab/step01-timestamp/timestamp"
)

// The rest of this file arrives finished.

// A Clock tells the time.
type Clock interface {
	Now() timestamp.Timestamp
}

// System is the real clock. It never jumps.
type System struct{}

// Now returns timestamp.Now().
func (System) Now() timestamp.Timestamp { return timestamp.Now() }

// Sleep blocks for at least d.
func (System) Sleep(d time.Duration) { time.Sleep(d) }

// Start is what every new Manual clock reads: 2030-01-01 00:00 UTC.
const Start timestamp.Timestamp = 1_893_456_000_000_000

// Manual is a clock that stands still until it is advanced. Any goroutine may
// use it.
type Manual struct {
	elapsed atomic.Int64 // a time.Duration since Start
}

// NewManual returns a clock that reads Start.
func NewManual() *Manual { return &Manual{} }

// Now returns Start plus Elapsed.
func (m *Manual) Now() timestamp.Timestamp { return Start.Add(m.Elapsed()) }

// Elapsed returns how far the clock has been advanced in all.
func (m *Manual) Elapsed() time.Duration { return time.Duration(m.elapsed.Load()) }

// Advance moves the clock forward by d. A negative d does nothing, because
// this clock stands in for one that never goes back.
func (m *Manual) Advance(d time.Duration) { m.elapsed.Add(int64(max(d, 0))) }

// Sleep calls Advance, and so returns at once.
func (m *Manual) Sleep(d time.Duration) { m.Advance(d) }

// Wall imitates a wall clock: it runs at the pace of another clock, but it can
// be set. Experiments use it so as to leave the computer's own date alone. Any
// goroutine may use it.
type Wall struct {
	base   Clock
	offset atomic.Int64 // a time.Duration: the sum of all jumps
}

// NewWall returns a wall clock that agrees with base until it jumps.
func NewWall(base Clock) *Wall { return &Wall{base: base} }

// Now returns the base clock's time, moved by every jump so far.
func (w *Wall) Now() timestamp.Timestamp {
	return w.base.Now().Add(time.Duration(w.offset.Load()))
}

// Jump sets the clock forward by d, or back if d is negative.
func (w *Wall) Jump(d time.Duration) { w.offset.Add(int64(d)) }
