package debounce

import "time"

// A Debouncer belongs to the loop's thread.
type Debouncer struct {
	timers       Timers
	quiet, limit time.Duration
	flush        func()

	// TODO: what must be remembered during a burst?
}

// New returns a debouncer with no burst under way. Both durations are positive.
func New(timers Timers, quiet, limit time.Duration, flush func()) *Debouncer {
	return &Debouncer{timers: timers, quiet: quiet, limit: limit, flush: flush}
}

// Touch begins a burst, or prolongs the one that is under way.
func (d *Debouncer) Touch() {
	// TODO
}

// Stop ends the burst without a flush.
func (d *Debouncer) Stop() {
	// TODO
}
