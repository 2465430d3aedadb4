// Package timerset keeps the same timers in two containers, because a queue is
// asked two questions.
//
//	"What is due?"       timers        (10ms,#2) (20ms,#1) (20ms,#3)
//	"Where is timer #3?" activeTimers  #1 #2 #3
package timerset

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step05-set-and-active/tree"
)

// An ID names one timer, and never changes. The zero ID names none.
type ID int64

// IDOf returns t's ID, which is its sequence number.
func IDOf(t *timer.Timer) ID { return ID(t.Sequence()) }

// An Entry is a timer's place in the order.
type Entry struct {
	Expiration timestamp.Timestamp
	Sequence   int64
	Timer      *timer.Timer
}

// EntryOf returns the entry for t's present deadline.
func EntryOf(t *timer.Timer) Entry {
	return Entry{Expiration: t.Expiration(), Sequence: t.Sequence(), Timer: t}
}

// Compare orders entries by deadline, and equal deadlines by sequence number, so
// that no two timers are ever equal.
func Compare(a, b Entry) int {
	return cmp.Or(cmp.Compare(a.Expiration, b.Expiration), cmp.Compare(a.Sequence, b.Sequence))
}

// A Set holds waiting timers. Each is in both containers or in neither, and
// must not be restarted while it is in them.
type Set struct {
	timers       *tree.Set[Entry]    // by deadline: muduo's TimerList
	activeTimers map[ID]*timer.Timer // by ID: muduo's ActiveTimerSet
}

// New returns an empty set.
func New() *Set {
	return &Set{timers: tree.New(Compare), activeTimers: map[ID]*timer.Timer{}}
}

// Insert puts t in both containers, and reports whether it is due strictly
// before every timer that was there.
func (s *Set) Insert(t *timer.Timer) (earliestChanged bool) {
	earliest, ok := s.Earliest()
	s.timers.Insert(EntryOf(t))
	s.activeTimers[IDOf(t)] = t
	s.assertSameSize()
	return !ok || t.Expiration() < earliest
}

// Remove takes the timer with this id out of both containers, and reports
// whether it was there.
func (s *Set) Remove(id ID) bool {
	t, ok := s.activeTimers[id]
	if !ok {
		return false
	}
	s.timers.Delete(EntryOf(t))
	delete(s.activeTimers, id)
	s.assertSameSize()
	return true
}

// GetExpired takes the timers that are due at or before now out of both
// containers, and returns them in order.
func (s *Set) GetExpired(now timestamp.Timestamp) []*timer.Timer {
	// No timer has so large a sequence number, so the sentry sorts after all
	// that are due exactly now, and before all that are due later.
	sentry := Entry{Expiration: now, Sequence: math.MaxInt64}
	var expired []*timer.Timer
	for _, e := range s.timers.TakeBefore(sentry) {
		delete(s.activeTimers, IDOf(e.Timer))
		expired = append(expired, e.Timer)
	}
	s.assertSameSize()
	return expired
}

// Earliest returns the first deadline, or false if the set is empty.
func (s *Set) Earliest() (timestamp.Timestamp, bool) {
	first, ok := s.timers.Min()
	return first.Expiration, ok
}

// assertSameSize panics with "timerset: the two containers disagree" if their
// sizes differ. That stops the program at the mistake, and not hours later when
// a cancelled timer fires. Each method that changes them ends by calling it.
func (s *Set) assertSameSize() {
	if s.timers.Len() != len(s.activeTimers) {
		panic("timerset: the two containers disagree")
	}
}

// The rest of this file arrives finished.

// Len returns the number of timers.
func (s *Set) Len() int { return s.timers.Len() }

// A Snapshot is a copy of both containers, for looking at.
type Snapshot struct {
	Timers []*timer.Timer // in the order they will run
	Active []ID           // ascending
}

// Snapshot copies both containers.
func (s *Set) Snapshot() Snapshot {
	snap := Snapshot{Active: slices.Sorted(maps.Keys(s.activeTimers))}
	for e := range s.timers.All() {
		snap.Timers = append(snap.Timers, e.Timer)
	}
	return snap
}
