package core

import (
	"bytes"
	"math"
	"runtime"
	"sync"
	"time"
)

// In each bubble of testing/synctest, package time has another clock, which
// starts in 2000. A deadline from one clock means nothing on another. So a
// Scheduler goes by the clock of whoever uses it, and refuses any other for as
// long as it has timers or a driver.

// Bubble is a bubble's number.
type Bubble = uint64

// NoBubble is the Bubble of the real clock.
const NoBubble Bubble = 0

// bubbleEnd is the last instant that a bubble's clock can show.
var bubbleEnd = Origin().Add(time.Unix(0, math.MaxInt64).Sub(Start))

// stackHead is room for the first line of a stack trace. On the stack it would
// escape, and so allocate.
var stackHead struct {
	sync.Mutex
	text [128]byte
}

// CurrentBubble returns its caller's. In a bubble it takes microseconds, since
// only a stack trace tells the number: "goroutine 7 [running, synctest bubble 3]:".
func CurrentBubble() (b Bubble) {
	now := time.Now()
	if now != now.Round(0) { //nolint:staticcheck // It has a monotonic reading, which Equal would ignore.
		return NoBubble
	}
	stackHead.Lock()
	defer stackHead.Unlock()
	length := runtime.Stack(stackHead.text[:], false)
	_, number, _ := bytes.Cut(stackHead.text[:length], []byte("synctest bubble "))
	for _, digit := range number {
		if digit < '0' || digit > '9' {
			break
		}
		b = 10*b + Bubble(digit-'0')
	}
	return b
}

// Now reads the Scheduler's clock. It is called with no lock held.
func (s *Scheduler) Now() Time {
	if s.config.Clock != nil {
		return s.config.Clock()
	}
	now := Now()
	// CurrentBubble is slow, and the real clock never reads before the program's start.
	if now.Before(Origin()) || s.bubble.Load() != NoBubble {
		s.follow(CurrentBubble())
	}
	return now
}

// follow changes to the clock of b, or panics.
func (s *Scheduler) follow(b Bubble) {
	if b == s.bubble.Load() {
		return
	}
	if s.config.Retire != nil && s.Len() == 0 {
		s.config.Retire()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if b == s.bubble.Load() { // Another goroutine has just done it.
		return
	}
	if s.attended || s.queue.isDriven() || s.queue.Len() > 0 {
		panic("timer: mixed clocks: a Manager or Loop that is in use cannot go into or out of a testing/synctest bubble")
	}
	s.bubble.Store(b)
	s.waits = waits{front: Never()}
	s.pace = pace{}
	s.planned = false
	s.wakeAt = Never()
}

// Attend is called by a driver that is about to sleep by the Scheduler's clock.
// It panics if that cannot be the caller's.
func (s *Scheduler) Attend() {
	now := s.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.attended = true
	s.pace.pausedAt = now // The time in which nobody drove was no pause.
}

// Leave undoes Attend.
func (s *Scheduler) Leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.attended = false
}
