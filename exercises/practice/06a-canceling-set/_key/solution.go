package canceling

import (
	"example.com/timerlab/step05-set-and-active/timerset"
)

// Canceling holds the ids that have been cancelled during the running batch.
type Canceling struct {
	calling bool
	ids     map[timerset.ID]struct{}
}

// Begin says that a batch is about to run.
func (c *Canceling) Begin() {
	c.calling = true
}

// Note remembers id, if a batch is running.
func (c *Canceling) Note(id timerset.ID) {
	if !c.calling {
		return
	}
	if c.ids == nil {
		c.ids = map[timerset.ID]struct{}{}
	}
	c.ids[id] = struct{}{}
}

// Has reports whether id is remembered.
func (c *Canceling) Has(id timerset.ID) bool {
	_, ok := c.ids[id]
	return ok
}

// Len returns the number of ids remembered.
func (c *Canceling) Len() int {
	return len(c.ids)
}

// End says that the batch is over.
func (c *Canceling) End() {
	c.calling = false
	clear(c.ids)
}
