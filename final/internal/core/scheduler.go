package core

import (
	"sync"
	"sync/atomic"
	"time"
)

// Config is what tells one Scheduler from another.
type Config struct {
	Clock  func() Time // replaces Now, if it is not nil
	Wakeup func()      // tells the driver to look again; called with no lock held
	Retire func()      // if not nil, stops a driver that comes and goes, before a change of clock
	Slack  bool        // lets Plan put off a wake-up, so that timers share it
}

// Scheduler is sylar's TimerManager: a Queue with a lock, a clock and a
// wake-up. Any goroutine may schedule; one at a time drives. The public
// timer.Scheduler documents the methods. A user's code is never called with the
// lock held: not a callback, the clock, Wakeup or a cleanup.
type Scheduler struct {
	config Config // fixed by Init

	// These are written with mu held, and read without it.
	open   atomic.Bool   // from Init to Close
	bubble atomic.Uint64 // the Bubble whose clock it goes by

	mu       sync.Mutex // guards all below
	wakeAt   Time       // when the driver will next look, or awake
	planned  bool       // wakeAt came from Plan, not Next
	attended bool       // a Run is active, or for a Loop may be
	waits    waits
	pace     pace
	queue    Queue

	calling  bool     // the driver is in a callback, which the next two describe
	current  job      // others write only its name, so the driver reads the rest without mu
	dueSince Time     // when that callback's work began to wait
	chores   []*Chore // in the order of their next turns
}

// awake is wakeAt once the driver has been told to look again, which makes every
// further wake-up needless. It is sylar's m_tickled.
var awake = Time{}

// minDelay, 73 years ago, keeps a deadline from saturating: ResetFromStart works back from it.
const minDelay = -origin / 2

// Init readies s. It must be called first, and once.
func (s *Scheduler) Init(c Config) {
	s.config = c
	s.wakeAt = Never()
	s.waits.forgetFront()
	s.queue.init()
	s.open.Store(true)
	register(s)
}

// MustBeMade panics if Init was not called.
func (s *Scheduler) MustBeMade() {
	if s.config.Wakeup == nil {
		panic("timer: a Manager must come from NewManager, and a Loop from eventloop.New")
	}
}

// RunAt schedules fn at when.
func (s *Scheduler) RunAt(when Time, fn func()) ID {
	mustCallback(fn != nil)
	s.lockToSet(when)
	if !s.hasRoom() {
		return s.unlockAndRefuse()
	}
	id := s.queue.add(when, 0, exact, fn)
	s.unlockAndWake(when)
	return id
}

// RunAfter schedules fn after d.
func (s *Scheduler) RunAfter(d time.Duration, fn func()) ID {
	mustCallback(fn != nil)
	return s.addAfter(max(d, minDelay), hasDelay, fn, nil)
}

// RunEvery schedules fn every d.
func (s *Scheduler) RunEvery(d time.Duration, fn func()) ID {
	mustInterval(d)
	mustCallback(fn != nil)
	return s.addAfter(d, hasDelay|repeats, fn, nil)
}

// RunTicks schedules tick every d, until it returns false.
func (s *Scheduler) RunTicks(d time.Duration, tick func(missed int) bool) ID {
	mustInterval(d)
	mustCallback(tick != nil)
	return s.addAfter(d, hasDelay|repeats, nil, tick)
}

// addAfter schedules fn or tick, whichever is not nil.
func (s *Scheduler) addAfter(d time.Duration, kind flags, fn func(), tick func(int) bool) ID {
	now := s.Now()
	when := now.Add(d)
	s.lockToSetAfter(d)
	if !s.hasRoom() {
		return s.unlockAndRefuse()
	}
	s.queue.setTime(now)
	id := s.queue.add(when, d, kind, fn)
	if tick != nil {
		s.queue.setTick(id, tick)
	}
	s.unlockAndWake(when)
	return id
}

func (s *Scheduler) hasRoom() bool { return s.open.Load() && !s.queue.full() }

// unlockAndRefuse returns the zero ID if s was closed, and otherwise panics.
func (s *Scheduler) unlockAndRefuse() ID {
	open := s.open.Load()
	s.mu.Unlock()
	s.MustBeMade()
	if open {
		panicFull()
	}
	return ID{}
}

// Cancel removes a timer, and reports whether that kept it from running. It wakes
// nobody: a driver that wakes too soon only finds nothing to do.
func (s *Scheduler) Cancel(id ID) bool {
	s.mu.Lock()
	cancelled := s.queue.Cancel(id)
	s.unlockAndCleanUp()
	return cancelled
}

// Refresh gives a pending timer its delay again, from now.
func (s *Scheduler) Refresh(id ID) bool {
	now := s.Now()
	s.mu.Lock()
	d, hasDelay := s.queue.delay(id)
	if !hasDelay {
		s.mu.Unlock()
		return false
	}
	when := now.Add(d)
	s.queue.setDelay(id, when, d)
	s.unlockAndWake(when)
	return true
}

// Reset gives a timer a new delay, from now.
func (s *Scheduler) Reset(id ID, d time.Duration) bool {
	if d <= 0 {
		d = s.checkDelay(id, d)
	}
	when := s.Now().Add(d)
	s.lockToSetAfter(d)
	moved := s.queue.setDelay(id, when, d)
	s.unlockAndWake(neededAt(moved, when))
	return moved
}

// ResetFromStart gives a timer a new delay, from when the old one began.
func (s *Scheduler) ResetFromStart(id ID, d time.Duration) bool {
	if d <= 0 {
		d = s.checkDelay(id, d)
	}
	s.mu.Lock()
	start, hasStart := s.queue.delayBegan(id)
	if hasStart && s.wouldBeFirst(start.Add(d)) {
		s.mu.Unlock()
		s.lockToBackdate()
		start, hasStart = s.queue.delayBegan(id) // It may have moved meanwhile.
	}
	when := start.Add(d)
	moved := hasStart && s.queue.setDelay(id, when, d)
	s.unlockAndWake(neededAt(moved, when))
	return moved
}

// checkDelay panics if d, which is not positive, is meant for a repeater.
// Otherwise it returns the delay to use.
func (s *Scheduler) checkDelay(id ID, d time.Duration) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.queue.isRepeater(id) {
		mustInterval(d)
	}
	return max(d, minDelay)
}

// ResetAt gives a timer a new deadline.
func (s *Scheduler) ResetAt(id ID, when Time) bool {
	s.lockToSet(when)
	moved := s.queue.ResetAt(id, when)
	s.unlockAndWake(neededAt(moved, when))
	return moved
}

// neededAt returns when a move needs the driver, which is never if it was refused.
func neededAt(moved bool, when Time) Time {
	if moved {
		return when
	}
	return Never()
}

// unlockAndWake wakes the driver if it would sleep past when, or past refiling
// that it would have planned. wakeAt is read and written in the same critical
// section as the change to the queue, so the driver's look sees both or neither.
func (s *Scheduler) unlockAndWake(when Time) {
	if s.planned {
		when = earlier(when, s.queue.nextRefileAt())
	}
	if !when.Before(s.wakeAt) {
		s.mu.Unlock()
		return
	}
	s.wakeAt = awake
	s.mu.Unlock()
	s.config.Wakeup()
}

// unlockAndCleanUp is for code that may have ended a timer. It calls that timer's onEnd.
func (s *Scheduler) unlockAndCleanUp() {
	onEnd := s.queue.takeOnEnd()
	s.mu.Unlock()
	if onEnd != nil {
		onEnd()
	}
}

// Deadline returns when a pending timer is due, and whether there is one.
func (s *Scheduler) Deadline(id ID) (Time, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.queue.Deadline(id)
}

// Len returns the number of pending timers.
func (s *Scheduler) Len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.queue.Len()
}

// Close drops every timer, and makes scheduling return the zero ID. It reports
// whether s was open.
func (s *Scheduler) Close() bool {
	s.mu.Lock()
	wasOpen := s.open.Swap(false)
	s.wakeAt = awake
	s.chores = nil
	onEnd := s.queue.dropAll()
	s.unlockAndCleanUp()
	for _, fn := range onEnd {
		fn()
	}
	return wasOpen
}

// Closed reports whether Close was called.
func (s *Scheduler) Closed() bool { return !s.open.Load() }
