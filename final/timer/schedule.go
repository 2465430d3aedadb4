package timer

import (
	"container/heap"
	"fmt"
	"time"
)

// series is what a dated has if it came from RunSchedule. While the dated is in a
// heap it is guarded by the Calendar's lock, and otherwise it is its runner's.
type series struct {
	next  func(after time.Time) time.Time
	asked dateReading // what next was last given, or is about to be
	void  bool        // its date came from a wrong clock: ask again, and run nothing
}

// RunSchedule runs fn at each date that next gives. The ID cancels the series.
//
// next returns the first date after the one that it is given, or the zero time to
// end the series. [Daily] makes such a function, and a cron library's Next method
// is one. It is called by RunSchedule and then after each run, with no lock held.
// A date that is not after the one given ends the series with a panic.
//
// Runs that were missed in a suspend, or a step forward, are made up once. As in
// cron, a clock that goes back by under three hours repeats no run. A larger step
// back is a correction, after which next is asked again. A panic in fn does not
// end the series. RunSchedule panics if next or fn is nil.
func (c *Calendar) RunSchedule(next func(after time.Time) time.Time, fn func()) ID {
	if next == nil || fn == nil {
		panic("timer: nil schedule or callback")
	}
	d := &dated{fn: fn, series: &series{next: next, asked: c.freshReading()}}
	d.when = d.series.ask()
	if !d.when.IsZero() {
		return c.add(d)
	}
	c.mu.Lock()
	defer c.unlock()
	return ID(c.ids.Next()) // It is spent already.
}

func (c *Calendar) freshReading() dateReading {
	c.mu.Lock()
	defer c.unlock()
	c.readDate()
	return c.clock.reading()
}

// ask returns the series' next date, or the zero time.
func (s *series) ask() time.Time {
	after := s.asked.date
	when := s.next(after).Round(0)
	if !when.IsZero() && !when.After(after) {
		panic(fmt.Sprintf("timer: a schedule was asked for a date after %v, and gave %v", after, when))
	}
	return when
}

// runSeries makes one run of a series that has been claimed.
func (c *Calendar) runSeries(d *dated) {
	defer c.goOn(d)
	if !d.series.void {
		d.fn()
	}
}

// goOn puts a series in line for its next date, or ends it.
func (c *Calendar) goOn(d *dated) {
	var when time.Time // If next panics, the series ends.
	defer func() {
		c.mu.Lock()
		defer c.unlock()
		switch {
		case c.active[d.id] == nil: // It was cancelled meanwhile.
		case when.IsZero():
			c.forget(d)
		default:
			d.when = when
			d.series.void = false
			c.enter(d)
		}
	}()
	when = d.series.ask()
}

// readDate is called with mu held. After a correction, it makes every series due.
func (c *Calendar) readDate() {
	corrected := c.clock.read()
	if !corrected {
		return
	}
	for _, h := range []*dateHeap{&c.waiting, &c.held} {
		for _, d := range *h {
			c.redoIfCorrected(d)
		}
		heap.Init(h)
	}
}

// redoIfCorrected has a series ask again at once, if it asked before the last correction.
func (c *Calendar) redoIfCorrected(d *dated) {
	if d.series != nil && d.series.asked.corrections != c.clock.corrections {
		d.series.void = true
		d.when = c.clock.now
	}
}
