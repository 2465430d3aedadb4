package timer

import (
	"sync"
	"sync/atomic"
	"time"

	"example.com/timerlab/final/internal/core"
	"example.com/timerlab/final/internal/funcname"
)

// An IdleSet cuts time into slices, and keeps a list of members for each. Touch
// only notes the current slice in the member, which stays in its old list. A
// timeout after a slice has ended, its list is emptied: a member that was last
// seen in that slice is idle, and any other is filed where it was last seen.
//
//	oldest                        current
//	[a b c] -> [d] -> ... -> [] -> [e]
//	   '-------- b.seen -----------^
//
// The race is between Touch, which takes no lock, and the member's end. Each
// changes Idle.seen in one atomic step: Touch to a later slice, the end to nil.
// If Touch is first, the expiry finds another slice than it expected, and files
// the member again. If the end is first, Touch finds nil and reports false.

const (
	// slicesPerTimeout bounds the lateness. A member waits at most one slice
	// for its own to end, and at most one more for the tick after its timeout.
	slicesPerTimeout = 64

	// idleBatch is the most members that the set looks at before it lets other
	// timers have a turn.
	idleBatch = 256
)

// IdleSet times out many things that share one timeout and are pushed back far
// more often than they expire, such as connections or cache entries. Any
// goroutine may call any method, and so may onIdle. Make one with [NewIdleSet].
//
// A member never expires early. While the driver keeps up, it expires late by
// 1/32 of the timeout at most (or 1 ns, if that is more). Members that fall due
// together have no set order. The set has one timer, which ticks 64 times a
// timeout, and none while it is empty. Closing the Scheduler lets a batch that
// is under way finish, and the other members then stay until they are stopped.
//
// In a test, use [ManualClock.AdvanceAndRun]. To the set, one jump of the clock
// is a stalled driver, and a Touch may have come at the very end of the stall.
type IdleSet[T any] struct {
	scheduler Scheduler     // fixed by NewIdleSet
	host      core.Host     // fixed by NewIdleSet
	timeout   time.Duration // fixed by NewIdleSet
	onIdle    func(T)       // fixed by NewIdleSet

	current atomic.Pointer[timeSlice[T]] // stored with mu held
	chore   core.Chore                   // the host's

	mu      sync.Mutex    // guards all below, the slices and their lists
	oldest  *timeSlice[T] // the first of a chain that ends at current
	members int
	ticker  ID // pending while there are members
}

// Idle is a member of an [IdleSet].
type Idle[T any] struct {
	// seen is the slice of the last Touch, or nil once the member has ended.
	// It becomes nil only with the set's lock held.
	seen atomic.Pointer[timeSlice[T]]

	prev, next *Idle[T] // guarded by the set's lock
	value      T        // guarded by the set's lock
}

// timeSlice is the time between two ticks, and the members filed under it.
type timeSlice[T any] struct {
	set  *IdleSet[T]   // fixed; here, it need not take room in each member
	next *timeSlice[T] // nil until the slice ends
	due  Timestamp     // a timeout after the slice ended
	list Idle[T]       // the head of a ring, and not itself a member
}

// NewIdleSet returns a set that calls onIdle once for each member that has gone
// untouched for timeout. onIdle runs as a callback of s, and must not block.
// NewIdleSet panics if s or onIdle is nil, or if timeout is not positive.
func NewIdleSet[T any](s Scheduler, timeout time.Duration, onIdle func(T)) *IdleSet[T] {
	if s == nil || onIdle == nil {
		panic("timer: nil scheduler or callback")
	}
	if timeout <= 0 {
		panic("timer: an idle timeout must be positive")
	}
	set := &IdleSet[T]{scheduler: s, host: hostOf(s), timeout: timeout, onIdle: onIdle}
	set.oldest = set.startSlice()
	return set
}

// Add makes value a member, whose timeout starts now.
func (s *IdleSet[T]) Add(value T) *Idle[T] {
	m := &Idle[T]{value: value}
	s.lockWithTicker()
	defer s.mu.Unlock()
	s.members++
	m.seen.Store(s.current.Load())
	m.file()
	return m
}

// lockWithTicker takes the lock, and gives an empty set its timer. That is made
// with no lock held, because making it may call a WithWakeup function.
func (s *IdleSet[T]) lockWithTicker() {
	s.mu.Lock()
	if s.members > 0 {
		return
	}
	s.mu.Unlock()
	ticker := s.scheduler.RunEvery(s.interval(), s.tick)
	s.mu.Lock()
	if s.members == 0 {
		s.ticker = ticker
	} else { // Another Add has overtaken this one.
		s.scheduler.Cancel(ticker)
	}
}

// Len returns the number of members that have neither expired nor been stopped.
func (s *IdleSet[T]) Len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.members
}

// Touch starts the member's timeout again. It takes no lock, reads no clock and
// allocates nothing. It reports false, and changes nothing, if the member was
// stopped or has expired, even if onIdle has yet to be entered.
func (m *Idle[T]) Touch() bool { return m.touch(m.seen.Load()) }

// touch is the rest of Touch, apart so that a test can come between the two. Most
// calls find the member in the current slice already, and then write nothing, so
// that cores can share its cache line.
func (m *Idle[T]) touch(seen *timeSlice[T]) bool {
	for seen != nil {
		current := seen.set.current.Load()
		if seen == current || m.seen.CompareAndSwap(seen, current) {
			return true
		}
		seen = m.seen.Load()
	}
	return false
}

// Stop removes the member, and lets go of its value. Either Stop reports true
// or onIdle is called, never both. It does not wait for onIdle.
func (m *Idle[T]) Stop() bool {
	seen := m.seen.Load()
	return seen != nil && seen.set.stop(m)
}

// StopAll stops every member, and returns their values, in no set order. It is
// for shutting down: each value is either returned or given to onIdle, never
// both. The set can be used again.
func (s *IdleSet[T]) StopAll() []T {
	s.mu.Lock()
	defer s.mu.Unlock()
	values := make([]T, 0, s.members)
	for slice := s.oldest; slice != nil; slice = slice.next {
		for slice.list.next != &slice.list {
			m := slice.list.next
			m.seen.Store(nil)
			values = append(values, s.remove(m))
		}
	}
	return values
}

func (s *IdleSet[T]) stop(m *Idle[T]) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	seen := m.seen.Swap(nil)
	if seen == nil {
		return false
	}
	s.remove(m)
	return true
}

// tick is the timer's callback. It goes by when the pass began, since a Loop has
// served the I/O, and so made the Touches, only up to then.
func (s *IdleSet[T]) tick() {
	now := s.endSlice()
	passBegan := now.Add(-s.host.PassAge())
	s.host.Spread(&s.chore, func() { s.expireBatch(passBegan) }, func() bool { return s.isDone(passBegan) })
}

// expireBatch takes out one idle member at a time, so that a panic loses no
// other, and onIdle can still touch or stop the rest.
func (s *IdleSet[T]) expireBatch(now Timestamp) {
	s.host.Name(funcname.Of(s.onIdle))
	s.host.DueSince(core.Time(s.owedSince(now)))
	budget := idleBatch
	for {
		value, ok := s.nextIdle(now, &budget)
		if !ok {
			return
		}
		s.onIdle(value)
	}
}

func (s *IdleSet[T]) isDone(now Timestamp) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.oldest.isDue(now)
}

// owedSince returns when a driver that kept up would have come to the oldest
// slice, or now if that is earlier.
func (s *IdleSet[T]) owedSince(now Timestamp) Timestamp {
	s.mu.Lock()
	defer s.mu.Unlock()
	owed := s.oldest.due.Add(s.interval())
	if s.oldest.isDue(now) && owed.Before(now) {
		return owed
	}
	return now
}

func (s *IdleSet[T]) interval() time.Duration { return max(s.timeout/slicesPerTimeout, 1) }

// endSlice ends the current slice, and returns the time. It reads the clock
// after the next slice has started, so every Touch that saw the old one began
// before that reading, however long the driver has stalled.
func (s *IdleSet[T]) endSlice() Timestamp {
	s.mu.Lock()
	defer s.mu.Unlock()
	ended := s.current.Load()
	ended.next = s.startSlice()
	now := s.scheduler.Now()
	ended.due = now.Add(s.timeout)
	return now
}

func (s *IdleSet[T]) startSlice() *timeSlice[T] {
	slice := &timeSlice[T]{set: s}
	slice.list.prev, slice.list.next = &slice.list, &slice.list
	s.current.Store(slice)
	return slice
}

// nextIdle ends a member that is idle at now, and returns its value. Each member
// that it looks at costs one of the budget, which keeps the lock from being held for long.
func (s *IdleSet[T]) nextIdle(now Timestamp, budget *int) (value T, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for *budget > 0 && s.oldest.isDue(now) {
		*budget--
		m := s.oldest.list.next
		if m == &s.oldest.list { // The list is empty.
			s.oldest = s.oldest.next
			continue
		}
		wasIdle := m.seen.CompareAndSwap(s.oldest, nil)
		if wasIdle {
			return s.remove(m), true
		}
		m.unlink()
		m.file()
	}
	return value, false
}

// remove forgets a member that has just ended, and returns its value.
func (s *IdleSet[T]) remove(m *Idle[T]) T {
	m.unlink()
	var none T
	value := m.value
	m.value = none
	s.members--
	if s.members == 0 {
		s.scheduler.Cancel(s.ticker)
		s.oldest = s.current.Load()
	}
	return value
}

func (t *timeSlice[T]) isDue(now Timestamp) bool { return t.next != nil && !t.due.After(now) }

// file puts m last in the list of the slice in which it was last seen.
func (m *Idle[T]) file() {
	head := &m.seen.Load().list
	m.prev, m.next = head.prev, head
	m.prev.next, head.prev = m, m
}

func (m *Idle[T]) unlink() {
	m.prev.next, m.next.prev = m.next, m.prev
	m.prev, m.next = nil, nil
}
