package timer

import (
	"container/heap"

	"example.com/timerlab/final/internal/core"
	"example.com/timerlab/final/internal/funcname"
)

// runPass is the check's callback. The check is set again when the pass ends.
func (c *Calendar) runPass() {
	returned := false
	defer func() {
		if !returned { // A panic may have left nobody to end the pass.
			c.checkAtOnce()
		}
	}()
	c.beginPass()
	c.host.Spread(c.runBatch)
	returned = true
}

func (c *Calendar) checkAtOnce() {
	c.mu.Lock()
	defer c.unlock()
	if len(c.active) > 0 {
		c.checkBy(c.s.Now())
	}
}

// beginPass begins one, unless a panic has left one open.
func (c *Calendar) beginPass() {
	c.mu.Lock()
	defer c.unlock()
	c.checkAt = Timestamp{}
	if c.inPass {
		return
	}
	c.readDate()
	c.inPass = true
	c.passDate = c.clock.now
	c.passBegan = c.clock.readAt
	if !c.firstIsDue() {
		c.endPass()
	}
}

// runBatch reports whether the pass goes on.
func (c *Calendar) runBatch() (more bool) {
	for range calendarBatch {
		d := c.claim()
		switch {
		case d == nil:
			return false
		case d.series != nil:
			c.runSeries(d)
		default:
			d.fn()
		}
	}
	return true
}

// claim takes the next callback of the pass out of line. If there is none it ends
// the pass, and returns nil.
func (c *Calendar) claim() *dated {
	c.mu.Lock()
	defer c.unlock()
	if !c.inPass || c.host.Closed() {
		return nil
	}
	c.readDate() // For each callback, since the clock may go back in the middle of a pass.
	if !c.firstIsDue() || c.waiting[0].when.After(c.passDate) {
		c.endPass()
		return nil
	}
	d := c.waiting[0]
	d.leaveHeap()
	if d.series == nil {
		c.forget(d)
	} else {
		d.series.asked = c.clock.reading()
	}
	waited := min(c.clock.now.Sub(d.when), c.clock.readAt.Sub(c.dueSince))
	c.host.DueSince(core.Time(c.clock.readAt.Add(-waited)))
	c.host.Name(funcname.Of(d.fn))
	return d
}

func (c *Calendar) endPass() {
	c.inPass = false
	c.dueSince = c.passBegan
	for len(c.held) > 0 {
		heap.Push(&c.waiting, heap.Pop(&c.held))
	}
	if len(c.waiting) > 0 {
		c.checkBy(c.nextCheck())
	}
}
