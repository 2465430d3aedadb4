package core

import (
	"math"
	"sync"
	"time"
)

// Config is what tells one Scheduler from another.
type Config struct {
	// Clock replaces Now, if it is not nil.
	Clock func() Time
	// Wakeup tells the driver to look again before the time it was given.
	// It is called with no lock held.
	Wakeup func()
	// Planned says that the driver follows Plan, not Next.
	Planned bool
	// Slack lets Plan put off a wake-up, so that timers share it.
	Slack bool
}

// Scheduler is sylar's TimerManager: a Queue with a lock, a clock and a
// wake-up. Any goroutine may schedule; one at a time drives. The public
// timer.Scheduler documents the methods.
//
// The scheduling methods unlock without defer, so that they can call Wakeup,
// or panic, with no lock held.
type Scheduler struct {
	config Config // fixed by Init

	mu     sync.Mutex // guards all below
	closed bool
	// wakeAt is when the driver has said it will next look. It is 0 once the
	// driver has been told to look again, which is sylar's m_tickled.
	wakeAt   uint64
	lastPass uint64 // the time of the last Step that did any work
	queue    Queue
}

// Init readies s. It must be called first, and once.
func (s *Scheduler) Init(c Config) { s.config, s.wakeAt = c, never }

// Now reads the Scheduler's clock.
func (s *Scheduler) Now() Time {
	if s.config.Clock != nil {
		return s.config.Clock()
	}
	return Now()
}

// RunAt schedules fn at when.
func (s *Scheduler) RunAt(when Time, fn func()) ID { return s.add(when, 0, exact, fn, nil) }

// RunAfter schedules fn after d.
func (s *Scheduler) RunAfter(d time.Duration, fn func()) ID {
	d = max(d, minDelay)
	return s.add(s.Now().Add(d), d, hasDelay, fn, nil)
}

// RunEvery schedules fn every d.
func (s *Scheduler) RunEvery(d time.Duration, fn func()) ID {
	mustInterval(d)
	return s.add(s.Now().Add(d), d, hasDelay|repeats, fn, nil)
}

// RunTicks schedules tick every d, until it returns false.
func (s *Scheduler) RunTicks(d time.Duration, tick func(missed int) bool) ID {
	mustInterval(d)
	return s.add(s.Now().Add(d), d, hasDelay|repeats|ticker, nil, tick)
}

// minDelay, 73 years ago, keeps a deadline clear of saturating, which would
// lose the start that ResetFromStart works out from it.
const minDelay = -origin / 2

func (s *Scheduler) add(when Time, delay time.Duration, kind flags, fn func(), tick func(int) bool) ID {
	mustCallback(fn != nil || tick != nil)
	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		return ID{}
	}
	if s.queue.full() {
		s.mu.Unlock()
		panicFull()
	}
	id, n := s.queue.add(when.ns, delay, kind, fn)
	if tick != nil {
		if s.queue.tickers == nil {
			s.queue.tickers = map[uint32]func(int) bool{}
		}
		s.queue.tickers[id.slot] = tick
	}
	s.unlockAndWake(n)
	return id
}

// Cancel removes a pending timer. It wakes nobody: at worst, the driver wakes
// once for nothing.
func (s *Scheduler) Cancel(id ID) bool {
	s.mu.Lock()
	ok := s.queue.Cancel(id)
	s.mu.Unlock()
	return ok
}

// Refresh starts a timer's delay again.
func (s *Scheduler) Refresh(id ID) bool {
	now := s.Now()
	n := s.lockTimer(id, hasDelay)
	return n != nil && s.restart(id, n, now, n.delay)
}

// Reset gives a timer a new delay, from now.
func (s *Scheduler) Reset(id ID, d time.Duration) bool {
	now := s.Now()
	n := s.lockTimer(id, 0)
	return n != nil && s.restart(id, n, now, d)
}

// ResetFromStart gives a timer a new delay, from when the old one began.
func (s *Scheduler) ResetFromStart(id ID, d time.Duration) bool {
	n := s.lockTimer(id, hasDelay)
	return n != nil && s.restart(id, n, Time{n.when}.Add(-n.delay), d)
}

// ResetAt gives a timer a new deadline.
func (s *Scheduler) ResetAt(id ID, when Time) bool {
	n := s.lockTimer(id, 0)
	if n == nil {
		return false
	}
	n.flags |= exact
	s.queue.move(id.slot, n, when.ns)
	s.unlockAndWake(n)
	return true
}

// lockTimer returns, with the lock held, the timer that id names if it has the
// flags in need. Otherwise it returns nil, and the lock is not held.
func (s *Scheduler) lockTimer(id ID, need flags) *node {
	s.mu.Lock()
	if n := s.queue.nodes.find(id); n != nil && n.flags&need == need {
		return n
	}
	s.mu.Unlock()
	return nil
}

// restart moves a timer to d after from, and releases the lock.
func (s *Scheduler) restart(id ID, n *node, from Time, d time.Duration) bool {
	if d <= 0 && n.flags&repeats != 0 {
		s.mu.Unlock()
		mustInterval(d)
	}
	n.delay, n.flags = max(d, minDelay), n.flags&^exact|hasDelay
	s.queue.move(id.slot, n, from.Add(n.delay).ns)
	s.unlockAndWake(n)
	return true
}

// unlockAndWake releases the lock, and wakes the driver if it would otherwise
// sleep past the moment when n needs it.
func (s *Scheduler) unlockAndWake(n *node) {
	needed := n.when
	if s.config.Planned { // The wheel may have work to do ahead of that.
		needed = min(needed, s.queue.wheel.needed)
	}
	if needed >= s.wakeAt {
		s.mu.Unlock()
		return
	}
	s.wakeAt = 0
	s.mu.Unlock()
	s.config.Wakeup()
}

// Len returns the number of pending timers.
func (s *Scheduler) Len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.queue.Len()
}

// Next is Queue.Next. An earlier timer, added later, calls Wakeup.
func (s *Scheduler) Next() (Time, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next, ok := s.queue.Next()
	s.wakeAt = never
	if ok {
		s.wakeAt = next.ns
	}
	return next, ok
}

// RunExpired runs the timers that are due, and returns how many ran.
func (s *Scheduler) RunExpired() int {
	return s.queue.drive(guard{&s.mu}, s.Now(), math.MaxInt, nil)
}

// AppendExpired claims the timers that are due, and appends to dst a function
// for each that runs it.
func (s *Scheduler) AppendExpired(dst []func()) []func() {
	s.queue.drive(guard{&s.mu}, s.Now(), math.MaxInt, func(j job) {
		dst = append(dst, func() { s.runClaimed(j) })
	})
	return dst
}

func (s *Scheduler) runClaimed(j job) {
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.queue.finish(&j)
	}()
	j.run()
}

// Close drops every timer, and makes scheduling return the zero ID.
func (s *Scheduler) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed, s.wakeAt = true, 0
	s.queue.clear()
}
