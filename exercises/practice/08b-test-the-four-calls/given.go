// Package calltest checks the promises of an event loop's timer calls.
package calltest

import (
	"time"

	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step05-set-and-active/timerset"
)

// A Loop has step 08's four calls, and a clock that starts at clock.Start.
// Callbacks run on your own goroutine, so your test needs no lock.
type Loop interface {
	RunAt(when timestamp.Timestamp, callback func()) timerset.ID
	RunAfter(delay time.Duration, callback func()) timerset.ID
	RunEvery(interval time.Duration, callback func()) timerset.ID
	Cancel(timerset.ID)

	// Now reads the loop's clock.
	Now() timestamp.Timestamp
	// RunFor gives the loop a turn, and then lets d pass with the loop running.
	RunFor(d time.Duration)
	// Stall lets d pass while the loop is stuck in a slow handler.
	Stall(d time.Duration)
}
