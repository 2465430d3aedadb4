package debounce

import "time"

// A Debouncer belongs to the loop's thread.
type Debouncer struct {
	timers       Timers
	quiet, limit time.Duration
	flush        func()

	quietTimer, limitTimer TimerID // both zero between bursts
}

// New returns a debouncer with no burst under way. Both durations are positive.
func New(timers Timers, quiet, limit time.Duration, flush func()) *Debouncer {
	return &Debouncer{timers: timers, quiet: quiet, limit: limit, flush: flush}
}

// Touch begins a burst, or prolongs the one that is under way.
func (d *Debouncer) Touch() {
	if d.limitTimer == 0 {
		d.limitTimer = d.timers.RunAfter(d.limit, d.fire)
	}
	d.timers.Cancel(d.quietTimer)
	d.quietTimer = d.timers.RunAfter(d.quiet, d.fire)
}

// Stop ends the burst without a flush.
func (d *Debouncer) Stop() {
	d.timers.Cancel(d.quietTimer)
	d.timers.Cancel(d.limitTimer)
	d.quietTimer, d.limitTimer = 0, 0
}

func (d *Debouncer) fire() {
	d.Stop()
	d.flush()
}
