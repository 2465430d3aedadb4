package timer

import (
	"container/heap"
	"sync"
	"time"

	"example.com/timerlab/final/internal/core"
)

const (
	// checkInterval is the longest that a Calendar goes without reading the
	// date. Nothing tells it when the clock is set, or when the machine resumes.
	checkInterval = time.Second

	// calendarBatch is the most callbacks that a Calendar runs before it lets the
	// Scheduler's other timers have a turn.
	calendarBatch = 64
)

// Calendar runs callbacks at dates, where a [Scheduler] counts delays: a job for
// 03:00 runs at 03:00 even if the clock is set, or the machine suspended, on the
// way. Any goroutine may call any method, and so may a callback.
//
// Callbacks run on the Scheduler, in order of date and then of arrival. None
// starts before its date. One that a clock step or a resume makes due starts
// within a second; the others are as punctual as the Scheduler. Passes and
// panics are as the package comment says.
//
// A Calendar holds one of the Scheduler's timers, which wakes it at least once a
// second, or none while it is empty. So it needs no closing. Make one with [NewCalendar].
type Calendar struct {
	// Fixed by NewCalendar.
	s     Scheduler
	host  core.Host
	check *Timer // begins a pass; set with mu held, and settled by unlock

	chore core.Chore // the host's

	mu       sync.Mutex // guards all below
	clock    dateClock
	ids      core.Issuer
	active   map[ID]*dated
	waiting  dateHeap
	held     dateHeap // overdue when they were added, during a pass: they wait for the next
	arrivals uint64
	checkAt  Timestamp // what check was set to, or zero if it is not pending

	inPass    bool
	passDate  time.Time // when the pass began
	passBegan Timestamp // the same, by the Scheduler's clock
	dueSince  Timestamp // no callback has waited since before this
}

// NewCalendar returns an empty Calendar that goes by the clock that date reads:
// [time.Now], or a test's. date is called on any goroutine that uses the Calendar
// or drives s, and must not use the Calendar itself. It panics if s or date is nil.
func NewCalendar(s Scheduler, date func() time.Time) *Calendar {
	if s == nil || date == nil {
		panic("timer: nil Scheduler or date")
	}
	c := &Calendar{
		s:      s,
		host:   hostOf(s),
		clock:  dateClock{date: date, steady: s},
		ids:    core.NewIssuer(),
		active: map[ID]*dated{},
	}
	c.check = NewTimer(s, c.runPass)
	return c
}

// RunAt runs fn once, when the date is when or later. Any time works, however far
// off, and its monotonic reading is ignored. The ID is for [Calendar.Cancel] alone,
// and is zero once the Scheduler is closed. RunAt panics if fn is nil.
func (c *Calendar) RunAt(when time.Time, fn func()) ID {
	if fn == nil {
		panic("timer: nil callback")
	}
	return c.add(&dated{when: when.Round(0), fn: fn})
}

func (c *Calendar) add(d *dated) ID {
	if c.host.Closed() {
		return ID{}
	}
	c.mu.Lock()
	defer c.unlock()
	c.enter(d)
	d.id = ID(c.ids.Next())
	c.active[d.id] = d
	return d.id
}

// Cancel removes a pending callback, and reports whether there was one. Either it
// reports true or the callback runs, never both. It does not wait for a callback.
// A series is pending until it ends, even during one of its runs.
func (c *Calendar) Cancel(id ID) bool {
	c.mu.Lock()
	defer c.unlock()
	d, pending := c.active[id]
	if pending {
		d.leaveHeap()
		c.forget(d)
	}
	return pending
}

// unlock also moves the Scheduler's timer, which may call a WithWakeup function.
func (c *Calendar) unlock() {
	c.mu.Unlock()
	c.check.settle(noSlack)
}

// enter puts d in line. Only a date that may be the first needs the clock.
func (c *Calendar) enter(d *dated) {
	needsCheck := !c.inPass && (len(c.waiting) == 0 || !d.when.After(c.waiting[0].when))
	if needsCheck {
		c.readDate()
		if !c.firstIsDue() {
			c.dueSince = c.clock.readAt
		}
	}
	c.redoIfCorrected(d)
	c.arrivals++
	d.arrival = c.arrivals
	if c.inPass && !d.when.After(c.passDate) {
		heap.Push(&c.held, d)
	} else {
		heap.Push(&c.waiting, d)
	}
	if needsCheck {
		c.checkBy(c.nextCheck())
	}
}

// forget is for a callback that is in no heap.
func (c *Calendar) forget(d *dated) {
	delete(c.active, d.id)
	if len(c.active) == 0 {
		c.inPass = false
		c.checkAt = Timestamp{}
		c.check.set(unset)
	}
}

func (c *Calendar) firstIsDue() bool {
	return len(c.waiting) > 0 && !c.waiting[0].when.After(c.clock.now)
}

// nextCheck returns when a pass is next needed, for the first date in waiting.
func (c *Calendar) nextCheck() Timestamp {
	if c.firstIsDue() {
		return c.clock.readAt
	}
	// A date that stands still, as a test's may, is read less and less often.
	// Stopped 1 ns short, it would otherwise be read every nanosecond.
	wait := max(c.waiting[0].when.Sub(c.clock.now), c.clock.stoodStill())
	return c.clock.readAt.Add(min(wait, checkInterval))
}

// checkBy only ever makes the check earlier, or a stream of calls could put it off for good.
func (c *Calendar) checkBy(at Timestamp) {
	if c.checkAt.IsZero() || at.Before(c.checkAt) {
		c.checkAt = at
		c.check.set(instantOf(at))
	}
}
