// Package interleave finds races without luck. Code that uses a lock can be
// overtaken just before it locks and just after it unlocks. This package
// supplies the lock, and tries each of those gaps in turn.
package interleave

import (
	"sync"
	"testing"
)

// A Lock is a sync.Locker for a test that plays every goroutine itself. Only
// one runs at a time, so its methods keep their own fields from the race detector.
type Lock struct {
	t    testing.TB
	held bool
	mu   sync.Mutex // never waited for: it shows the race detector what is guarded

	chosen   int    // the gap to intrude at, from 1
	gaps     int    // how many the action has come to
	intruder func() // nil except during an action, until it has run
}

// NewLock returns a lock that fails t where a mutex would deadlock.
func NewLock(t testing.TB) *Lock { return &Lock{t: t} }

// Lock takes the lock.
//
//go:norace
func (l *Lock) Lock() {
	if l.held {
		l.t.Fatal("deadlock: the lock is held already. Was it kept while a callback ran, or not released before a return?")
	}
	l.gap()
	l.mu.Lock()
	l.held = true
}

// Unlock releases the lock.
//
//go:norace
func (l *Lock) Unlock() {
	if !l.held {
		l.t.Error("Unlock of a lock that is not held")
		return
	}
	l.held = false
	l.mu.Unlock()
	l.gap()
}

// Held reports whether the lock is held.
func (l *Lock) Held() bool { return l.held }

//go:norace
func (l *Lock) gap() {
	if l.intruder == nil || l.t.Failed() {
		return
	}
	l.gaps++
	if l.gaps == l.chosen {
		l.intrude()
	}
}

// intrude runs the intruder, unless it has run.
//
//go:norace
func (l *Lock) intrude() {
	if intruder := l.intruder; intruder != nil {
		l.intruder = nil
		intruder()
	}
}

// During calls action, and intruder at the gap that Each has chosen, or
// afterwards if action has too few. It fails the test if action never locks.
func (l *Lock) During(name string, action, intruder func()) {
	l.t.Helper()
	l.intruder = intruder
	action()
	if l.gaps == 0 {
		l.t.Fatalf("%s touches what goroutines share, but never took the lock that it was given", name)
	}
	l.intrude()
}

// Each runs scenario with a new lock, once for each gap of its one During.
func Each(t testing.TB, scenario func(*Lock)) {
	t.Helper()
	for chosen := 1; ; chosen++ {
		l := &Lock{t: t, chosen: chosen}
		scenario(l)
		if l.gaps < chosen {
			return
		}
	}
}
