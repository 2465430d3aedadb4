package timer

import "time"

// Stats is what a Manager or a Loop is doing at one moment: the place to look
// when timers are late.
type Stats struct {
	// Pending is the number of timers that are waiting to run, as from Len.
	Pending int

	// Ran is the number of timer runs that have started.
	Ran uint64

	// Behind is how long the oldest due work that is not finished has waited,
	// or 0 if there is none. The work is a timer, an IdleSet's members, a
	// Calendar's dates, or clearing away old deadlines: those of a cancelled
	// crowd, or of a Timer that was put off. What was set for a time in the past
	// has waited only since it was set.
	Behind time.Duration

	// Running is the name of the callback that the driver is in, as a stack
	// trace gives it, or "". Callbacks from AppendExpired do not count.
	Running string
}
