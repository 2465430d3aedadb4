package managertest_test

import (
	"cmp"
	"math"
	"slices"
	"time"

	managertest "example.com/timerlab/exercises/practice/09b-test-the-manager"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step09-sylar-manager/manager"
)

// A design uses a freedom that the rules leave. The zero design is step 09's.
type design string

const (
	startsAwake     design = "does not tickle before the first GetNextTimer"
	newestFirst     design = "puts a new timer in front of one with the same deadline"
	quietAtTheFront design = "does not tickle when a Reset puts off the timer that is at the front"
	sleepsForEver   design = "returns the longest duration, with false, when there is no timer"
)

// A bug is named by the rule that it breaks.
type bug string

const (
	emptyKeepsTheFlag bug = "after some calls of GetNextTimer, a new front timer does not tickle (rule 1)"
	waitKeepsTheFlag  bug = "after a GetNextTimer that found a timer, a new front timer may not tickle (rule 1)"
	ticklesOnlyAlone  bug = "a timer that is put in front of another does not tickle (rule 1)"
	alwaysTickles     bug = "the driver is tickled again before it has looked (rule 2)"
	ticklesFromBehind bug = "a timer that is added behind the front may tickle (rule 2)"
	anyResetTickles   bug = "a Reset that leaves a timer behind the front may tickle (rule 2)"
	silentReset       bug = "a Reset to the front does not tickle (rule 3)"
	ignoresSmallJumps bug = "small jumps of the clock make timers late (rule 4)"
	ignoresBigJumps   bug = "big jumps of the clock make timers late (rule 4)"
	firesOnBigJumps   bug = "big jumps of the clock make timers early (rule 5)"
	doublesSmallJumps bug = "small jumps of the clock make timers a little early (rule 5)"
)

type step09 struct{ *manager.Manager }

func newStep09(c clock.Clock, tickle func()) managertest.Manager {
	return step09{manager.New(c, tickle)}
}

func (m step09) AddTimer(period time.Duration, callback func()) managertest.Timer {
	return m.Manager.AddTimer(period, callback, false)
}

// A fake is right, unless it has a bug.
type fake struct {
	design   design
	bug      bug
	clock    clock.Clock
	tickle   func()
	tickled  bool
	previous timestamp.Timestamp
	setBack  time.Duration
	added    int
	timers   []*handle
}

type handle struct {
	manager     *fake
	callback    func()
	sequence    int
	start, next timestamp.Timestamp
}

// empty returns a new manager with m's design and bug.
func (m fake) empty(c clock.Clock, tickle func()) managertest.Manager {
	m.clock, m.tickle, m.previous = c, tickle, c.Now()
	m.tickled = m.design == startsAwake
	return &m
}

func (m *fake) now() timestamp.Timestamp {
	reading := m.clock.Now()
	back := max(m.previous.Sub(reading), 0)
	m.previous = reading
	switch big := back > time.Hour; {
	case m.bug == ignoresSmallJumps && !big, m.bug == ignoresBigJumps && big:
		back = 0
	case m.bug == doublesSmallJumps && !big:
		back *= 2
	case m.bug == firesOnBigJumps && big:
		for _, h := range m.timers {
			h.next = timestamp.Earliest
		}
	}
	m.setBack += back
	return reading.Add(m.setBack)
}

// schedule gives h a deadline, and reports whether that puts it at the front.
func (m *fake) schedule(h *handle, period time.Duration) bool {
	h.next = h.start.Add(period)
	slices.SortFunc(m.timers, func(a, b *handle) int {
		return cmp.Or(cmp.Compare(a.next, b.next), cmp.Compare(a.sequence, b.sequence))
	})
	return m.timers[0] == h
}

// wake tickles the driver, unless that has been done since it last looked.
func (m *fake) wake() {
	if m.bug == ticklesOnlyAlone && len(m.timers) > 1 {
		return
	}
	if !m.tickled || m.bug == alwaysTickles {
		m.tickled = true
		m.tickle()
	}
}

func (m *fake) AddTimer(period time.Duration, callback func()) managertest.Timer {
	m.added++
	h := &handle{manager: m, callback: callback, sequence: m.added, start: m.now()}
	if m.design == newestFirst {
		h.sequence = -m.added
	}
	m.timers = append(m.timers, h)
	if m.schedule(h, period) || m.bug == ticklesFromBehind {
		m.wake()
	}
	return h
}

func (h *handle) Reset(period time.Duration, fromNow bool) bool {
	m := h.manager
	if !slices.Contains(m.timers, h) {
		return false
	}
	if fromNow {
		h.start = m.now()
	}
	quiet := m.bug == silentReset || m.design == quietAtTheFront && m.timers[0] == h && h.start.Add(period) >= h.next
	if m.schedule(h, period) && !quiet || m.bug == anyResetTickles {
		m.wake()
	}
	return true
}

func (m *fake) GetNextTimer() (time.Duration, bool) {
	if len(m.timers) == 0 {
		if m.bug != emptyKeepsTheFlag {
			m.tickled = false
		}
		if m.design == sleepsForEver {
			return math.MaxInt64, false
		}
		return 0, false
	}
	if m.bug != waitKeepsTheFlag {
		m.tickled = false
	}
	now := m.now()
	return max(m.timers[0].next.Sub(now), 0), true
}

func (m *fake) ListExpiredCallbacks() []func() {
	callbacks := []func(){}
	now := m.now()
	for len(m.timers) > 0 && m.timers[0].next <= now {
		callbacks = append(callbacks, m.timers[0].callback)
		m.timers = m.timers[1:]
	}
	return callbacks
}
