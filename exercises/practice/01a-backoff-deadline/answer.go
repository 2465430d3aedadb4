// Package backoff spaces out a client's attempts to reach a server.
package backoff

import (
	"time"

	"example.com/timerlab/step01-timestamp/timestamp"
)

// Retry returns when to try again: first after now, doubled once for each
// failure, but no more than limit after now.
func Retry(now timestamp.Timestamp, first, limit time.Duration, failures int) timestamp.Timestamp {
	// TODO: work out the wait, then the deadline.
	return timestamp.Invalid
}
