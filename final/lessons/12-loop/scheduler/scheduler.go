// Package scheduler lets any goroutine use lesson 10's queue, while one goroutine,
// the driver, sleeps until the next timer. It knows nothing of the kernel.
//
// A wake-up has two halves, and both are under the queue's lock:
//
//	the driver:  lock | wakeAt = the next deadline              | unlock | sleep
//	others:      lock | add a timer; is it due before wakeAt?   | unlock | if so, wakeup
//
// Whichever locks second sees what the other did. Either the driver plans for the
// new timer, or the add finds that it did not, and wakes it.
package scheduler

import (
	"sync"
	"time"

	"example.com/timerlab/final/lessons/10-slab-and-heap/queue"
	"example.com/timerlab/step01-timestamp/timestamp"
)

// woken is wakeAt from a wake-up until the driver's next plan. No deadline is
// before it, so one wake-up serves any number of adds.
const woken = timestamp.Invalid

// A Scheduler is a queue with a lock. Any goroutine may call its methods, and so
// may a callback, except Next and RunExpired, which are the driver's. Where the
// queue panics, so does the Scheduler, and it is then left unlocked.
type Scheduler struct {
	wakeup func()

	// mu guards the fields below. It is never held while a callback or wakeup runs.
	mu     sync.Mutex
	queue  *queue.Queue
	wakeAt timestamp.Timestamp // when the driver will next look at the queue, or woken
}

// New returns a Scheduler for q, whose driver counts as asleep until
// timestamp.Never. wakeup must end the driver's sleep, or its next one if it is awake.
func New(q *queue.Queue, wakeup func()) *Scheduler {
	return &Scheduler{wakeup: wakeup, queue: q, wakeAt: timestamp.Never}
}

// RunAt schedules fn to run once, at when. Like every add and move, it wakes the
// driver if that would sleep past the new deadline.
func (s *Scheduler) RunAt(when timestamp.Timestamp, fn func()) (id queue.ID) {
	// Recipe: lock, and defer unlockAndWake, since the queue may panic. Defer it
	// inside a func literal: an argument is read at the defer, when id is still zero.
	s.mu.Lock()
	defer func() { s.unlockAndWake(id) }()
	return s.queue.RunAt(when, fn)
}

// RunAfter schedules fn to run once, after d.
func (s *Scheduler) RunAfter(d time.Duration, fn func()) (id queue.ID) {
	s.mu.Lock()
	defer func() { s.unlockAndWake(id) }()
	return s.queue.RunAfter(d, fn)
}

// RunEvery schedules fn at every multiple of d from now.
func (s *Scheduler) RunEvery(d time.Duration, fn func()) (id queue.ID) {
	s.mu.Lock()
	defer func() { s.unlockAndWake(id) }()
	return s.queue.RunEvery(d, fn)
}

// Refresh gives a pending timer its delay again, from now. That can be earlier
// than its deadline, if ResetAt has put it off.
func (s *Scheduler) Refresh(id queue.ID) bool {
	s.mu.Lock()
	defer s.unlockAndWake(id)
	return s.queue.Refresh(id)
}

// Reset gives a timer a new delay or interval, from now.
func (s *Scheduler) Reset(id queue.ID, d time.Duration) bool {
	s.mu.Lock()
	defer s.unlockAndWake(id)
	return s.queue.Reset(id, d)
}

// ResetAt moves a timer to when.
func (s *Scheduler) ResetAt(id queue.ID, when timestamp.Timestamp) bool {
	s.mu.Lock()
	defer s.unlockAndWake(id)
	return s.queue.ResetAt(id, when)
}

// unlockAndWake ends an add or a move, and releases mu, which the caller holds. If
// id is pending, and due before wakeAt, it sets wakeAt to woken and calls wakeup.
func (s *Scheduler) unlockAndWake(id queue.ID) {
	// Recipe: decide, and write wakeAt, before the Unlock. Call wakeup after it.
	when, pending := s.queue.Deadline(id)
	wake := pending && when < s.wakeAt
	if wake {
		s.wakeAt = woken
	}
	s.mu.Unlock()
	if wake {
		s.wakeup()
	}
}

// Cancel removes a pending timer, and reports whether there was one. After true no
// run of it starts. It wakes nobody: at worst the driver wakes once for nothing.
func (s *Scheduler) Cancel(id queue.ID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.queue.Cancel(id)
}

// Next plans the driver's sleep. It returns when that must end, or timestamp.Never,
// and records this in wakeAt. The driver calls it before every sleep.
func (s *Scheduler) Next() timestamp.Timestamp {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wakeAt = s.queue.Next()
	return s.wakeAt
}

// RunExpired makes a pass of the queue, and returns how many callbacks ran. It
// takes each timer under the lock, so a one-shot is either cancelled or run. If a
// callback panics, the pass ends, and the panic goes on to the caller.
func (s *Scheduler) RunExpired() int {
	// Recipe: lock, and then do as the queue's RunExpired does, but call each
	// callback through callUnlocked. EndPass needs the lock too.
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue.BeginPass()
	defer s.queue.EndPass()
	for ran := 0; ; ran++ {
		fn := s.queue.Take()
		if fn == nil {
			return ran
		}
		s.callUnlocked(fn)
	}
}

// callUnlocked releases mu, which the caller holds, while fn runs. It takes mu
// again however fn ends, by a panic too.
func (s *Scheduler) callUnlocked(fn func()) {
	s.mu.Unlock()
	defer s.mu.Lock()
	fn()
}

// The rest of this file arrives finished.

// Deadline returns when a timer is next due, or false if id names no pending timer.
func (s *Scheduler) Deadline(id queue.ID) (timestamp.Timestamp, bool) {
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

// WakeAt returns wakeAt, for looking at.
func (s *Scheduler) WakeAt() timestamp.Timestamp {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.wakeAt
}
