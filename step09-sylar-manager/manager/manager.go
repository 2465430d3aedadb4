// Package manager is sylar's design for timers. It has no alarm and no loop of
// its own. Any goroutine changes the timers under a lock, and a driver asks how
// long it may sleep:
//
//	driver:  GetNextTimer --> sleep that long --> ListExpiredCallbacks --> run them
//	                              ^
//	others:  AddTimer --> onTimerInsertedAtFront
package manager

import (
	"cmp"
	"math"
	"sync"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step05-set-and-active/tree"
)

// A Manager holds timers. Any goroutine may use it.
type Manager struct {
	clock                  clock.Clock
	onTimerInsertedAtFront func()

	// mu guards the fields below, and the changing fields of every Timer. It is
	// never held while a callback or onTimerInsertedAtFront runs.
	mu           sync.Mutex
	timers       *tree.Set[*Timer]
	numCreated   int64
	tickled      bool                // the driver was woken, and has not yet called GetNextTimer
	previousTime timestamp.Timestamp // the clock's last reading
	setBack      time.Duration       // how far the clock has been seen to go back, in all
}

// New returns an empty manager. It calls onTimerInsertedAtFront when the driver
// may be sleeping past the earliest deadline; that must end the driver's sleep,
// or its next one if it is awake.
func New(c clock.Clock, onTimerInsertedAtFront func()) *Manager {
	return &Manager{
		clock:                  c,
		onTimerInsertedAtFront: onTimerInsertedAtFront,
		timers:                 tree.New(compare),
		previousTime:           c.Now(),
	}
}

// compare orders timers by deadline, and equal deadlines by sequence number.
func compare(a, b *Timer) int {
	return cmp.Or(cmp.Compare(a.next, b.next), cmp.Compare(a.sequence, b.sequence))
}

// AddTimer schedules callback for one period from now and, if recurring, for
// every period after that. It panics as newTimer does.
func (m *Manager) AddTimer(period time.Duration, callback func(), recurring bool) *Timer {
	t := m.newTimer(period, callback, recurring)
	m.add(t)
	return t
}

// add numbers t and inserts it, counting its period from now. Once the lock is
// released, it wakes the driver if shouldTickle says so.
func (m *Manager) add(t *Timer) {
	m.mu.Lock()
	m.numCreated++
	t.sequence = m.numCreated
	m.insert(t, m.now())
	tickle := m.shouldTickle(t)
	m.mu.Unlock()
	if tickle {
		m.onTimerInsertedAtFront()
	}
}

// insert puts t in the tree, due one period after start. The caller holds mu.
func (m *Manager) insert(t *Timer, start timestamp.Timestamp) {
	t.start, t.next = start, start.Add(t.period)
	m.timers.Insert(t)
}

// shouldTickle reports whether t is at the front and no wake-up is on its way,
// and if so sets tickled. One wake-up serves any number of inserts, because the
// driver looks at the front again. The caller holds mu.
func (m *Manager) shouldTickle(t *Timer) bool {
	if first, _ := m.timers.Min(); first != t || m.tickled {
		return false
	}
	m.tickled = true
	return true
}

// GetNextTimer returns how long the driver may sleep, which is 0 if a timer is
// overdue, or false if there is no timer. Either way it clears tickled: from
// here on the driver's knowledge can go stale.
func (m *Manager) GetNextTimer() (time.Duration, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tickled = false
	first, ok := m.timers.Min()
	if !ok {
		return 0, false
	}
	return max(first.next.Sub(m.now()), 0), true
}

// ListExpiredCallbacks takes out the timers that are due at or before now, and
// returns their run methods in order, for the caller to call where it likes.
// Recurring timers go straight back in, due one period from now.
func (m *Manager) ListExpiredCallbacks() []func() {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := m.now()
	expired := m.timers.TakeBefore(&Timer{next: now, sequence: math.MaxInt64})
	callbacks := make([]func(), 0, len(expired)) // room for them, but no length yet
	for _, t := range expired {
		callbacks = append(callbacks, t.run)
		if t.recurring {
			m.insert(t, now)
		}
	}
	return callbacks
}

// now returns the clock's reading plus setBack, which first grows by whatever
// detectClockRollover finds. The result never goes back, even if the clock does.
// Every method takes its time from here. The caller holds mu.
func (m *Manager) now() timestamp.Timestamp {
	reading := m.clock.Now()
	m.setBack += m.detectClockRollover(reading)
	return reading.Add(m.setBack)
}

// detectClockRollover returns how far reading lies before previousTime, or 0 if
// it does not, and makes it the new previousTime. The caller holds mu.
func (m *Manager) detectClockRollover(reading timestamp.Timestamp) time.Duration {
	back := max(m.previousTime.Sub(reading), 0)
	m.previousTime = reading
	return back
}

// The rest of this file arrives finished.

// HasTimer reports whether any timer is waiting.
func (m *Manager) HasTimer() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.timers.Len() > 0
}

// A Snapshot is a copy of a manager's state, for looking at.
type Snapshot struct {
	Timers  []Waiting // in the order they will run
	Tickled bool
}

// Waiting is a timer and its deadline.
type Waiting struct {
	Timer *Timer
	Next  timestamp.Timestamp
}

// Snapshot copies the tree and the flag.
func (m *Manager) Snapshot() Snapshot {
	m.mu.Lock()
	defer m.mu.Unlock()
	snap := Snapshot{Tickled: m.tickled}
	for t := range m.timers.All() {
		snap.Timers = append(snap.Timers, Waiting{Timer: t, Next: t.next})
	}
	return snap
}
