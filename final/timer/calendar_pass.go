package timer

import (
	"container/heap"

	"example.com/timerlab/final/internal/core"
	"example.com/timerlab/final/internal/funcname"
)

// runPass is the check's callback. It begins a pass, or goes on with the open one.
func (c *Calendar) runPass() {
	defer c.planCheck()
	c.beginPass()
	c.host.Spread(&c.chore, c.runBatch, c.passIsOver)
}

// beginPass begins one if anything is due, unless one is open.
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

func (c *Calendar) passIsOver() bool {
	c.mu.Lock()
	defer c.unlock()
	return !c.inPass
}

// planCheck has the check run again at once, unless the end of the pass has set
// it. That is after a whole batch, or a panic.
func (c *Calendar) planCheck() {
	c.mu.Lock()
	defer c.unlock()
	if len(c.active) > 0 && c.checkAt.IsZero() {
		c.checkBy(c.s.Now())
	}
}

func (c *Calendar) runBatch() {
	for range calendarBatch {
		d := c.claim()
		switch {
		case d == nil:
			return
		case d.series != nil:
			c.runSeries(d)
		default:
			d.fn()
		}
	}
}

// claim takes the next callback of the pass out of line. If there is none it ends
// the pass, and returns nil.
func (c *Calendar) claim() *dated {
	c.mu.Lock()
	defer c.unlock()
	if !c.inPass || c.host.Closed() {
		return nil
	}
	// Read it for each callback, since the clock may go back in the middle of a
	// pass. If that panics the pass is over, or it would be tried without end.
	c.inPass = false
	c.readDate()
	c.inPass = true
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
		if d.series.void {
			d.series.asked.date = c.clock.correctedTo
		}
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
