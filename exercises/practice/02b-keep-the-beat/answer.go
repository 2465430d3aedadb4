// Package beat repeats without drifting.
package beat

import (
	"time"

	"example.com/timerlab/step01-timestamp/timestamp"
)

// Next returns the first beat after now on the grid that runs through due, and
// how many beats lie between due and that one.
func Next(due, now timestamp.Timestamp, interval time.Duration) (next timestamp.Timestamp, skipped int64) {
	// TODO: find the next beat, and count the ones that were missed.
	return timestamp.Invalid, 0
}
