package canceling

import (
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step05-set-and-active/timerset"
)

// Canceling holds the ids that have been cancelled during the running batch.
type Canceling struct {
	timers map[timerset.ID]*timer.Timer // TODO: make this a set.
}

// Begin says that a batch is about to run.
func (c *Canceling) Begin() {
	// TODO
}

// Note remembers id, if a batch is running.
func (c *Canceling) Note(id timerset.ID) {
	// TODO: there is no timer to store.
}

// Has reports whether id is remembered.
func (c *Canceling) Has(id timerset.ID) bool {
	return c.timers[id] != nil
}

// Len returns the number of ids remembered.
func (c *Canceling) Len() int {
	return len(c.timers)
}

// End says that the batch is over.
func (c *Canceling) End() {
	// TODO
}
