package timer

import (
	"math"
	"sync/atomic"
	"time"

	"example.com/timerlab/final/internal/core"
	"example.com/timerlab/final/internal/funcname"
)

// A Timer is two words. deadline is the truth: Reset, Stop and the start of a run
// each change it in one atomic step, which gives them their answers. armed says
// where the Scheduler's timer, the alarm, is. An alarm that is too early does no
// harm, since it finds the later deadline and sets itself again. So putting a
// Timer off touches nothing that other Timers share.
//
// Whoever changes one word then reads the other, in settle, so of two changes
// that race, at least one sees both. One goroutine at a time moves the alarm, and
// the others leave their changes to it. A mutex would do as well, but it would be
// held while the Scheduler calls a WithWakeup function.

// Timer is a one-shot that can be set again and again, for as long as it lives,
// as a protocol's timers are. Its answers are those of a timer from
// time.AfterFunc. Any goroutine may call it, and so may its callback. Make one
// with [NewTimer].
//
// A Timer holds one of the Scheduler's timers while it is pending, and none
// otherwise. Once the Scheduler is closed it still answers, but never runs.
type Timer struct {
	// These three come first, to share a cache line.
	s        Scheduler    // fixed by NewTimer
	deadline atomic.Int64 // an instant, or unset
	armed    atomic.Int64 // an instant, or any of the other states

	ring  func()    // the alarm's callback; fixed by NewTimer
	host  core.Host // fixed by NewTimer
	alarm ID        // owned by the goroutine that has made armed moving
}

// instant is a Timestamp as one word: nanoseconds from the program's start.
type instant = int64

// The values that are not instants. They are all before any that is.
const (
	unset        instant = math.MinInt64 + iota // there is no deadline, or no alarm
	rang                                        // the alarm has rung, and must be set again or cancelled
	moving                                      // a goroutine is moving the alarm
	rangInMoving                                // it has rung meanwhile, so the move may not have lasted
	firstInstant
)

func instantOf(t Timestamp) instant {
	return max(instant(t.Sub(Timestamp(core.Origin()))), firstInstant)
}

func timestampOf(i instant) Timestamp { return Timestamp(core.Origin()).Add(time.Duration(i)) }

// noSlack is for settle, from a caller that has not read the clock.
const noSlack instant = math.MaxInt64

// NewTimer returns a stopped timer that can be set again and again. fn runs as a
// callback of s, and must not block. NewTimer panics if s or fn is nil.
func NewTimer(s Scheduler, fn func()) *Timer {
	if s == nil || fn == nil {
		panic("timer: nil scheduler or callback")
	}
	t := &Timer{s: s, host: hostOf(s)}
	t.ring = func() { t.expire(fn) }
	t.deadline.Store(unset)
	t.armed.Store(unset)
	return t
}

// Reset sets the timer to run after d, whether it was pending, stopped or has
// run. It reports true if it was pending, and then the old run will not happen.
// If it reports false, that run may be about to start, or still executing.
func (t *Timer) Reset(d time.Duration) bool {
	now := t.s.Now()
	wasPending := t.set(instantOf(now.Add(max(d, 0))))
	if d <= 0 { // An alarm that is due in the pass under way would run it in that pass.
		t.distrustAlarm()
	}
	t.settle(instantOf(now))
	return wasPending
}

// Stop keeps the timer from running, and reports whether it was pending. It does
// not wait for a run that has started.
func (t *Timer) Stop() bool {
	wasPending := t.set(unset)
	t.settle(noSlack)
	return wasPending
}

// set changes the deadline, and reports whether there was one. Call settle next.
func (t *Timer) set(deadline instant) bool { return t.deadline.Swap(deadline) != unset }

// settle returns once the alarm suits the deadline, or another goroutine is bound
// to make it. The alarm gets the slack of a delay that began at now.
func (t *Timer) settle(now instant) {
	for {
		armed := t.armed.Load()
		deadline := t.deadline.Load()
		if armed == moving || armed == rangInMoving || suits(armed, deadline) {
			return
		}
		isMover := t.armed.CompareAndSwap(armed, moving)
		if isMover {
			t.moveAlarm(deadline, now)
		}
	}
}

func suits(armed, deadline instant) bool {
	if deadline == unset {
		return armed == unset
	}
	return firstInstant <= armed && armed <= deadline
}

// moveAlarm is called by the mover, and ends its turn.
func (t *Timer) moveAlarm(deadline, now instant) {
	armed := rang // If the Scheduler panics, the next call tries again.
	defer func() {
		lasted := t.armed.CompareAndSwap(moving, armed)
		if !lasted {
			t.armed.Store(rang)
		}
	}()
	if deadline == unset {
		t.s.Cancel(t.alarm)
		t.alarm = ID{}
	} else {
		t.setAlarm(timestampOf(deadline), timestampOf(now))
	}
	armed = deadline
}

func (t *Timer) setAlarm(when, now Timestamp) {
	moved := t.alarm != ID{} && t.s.ResetAt(t.alarm, when)
	if !moved {
		t.alarm = t.s.RunAt(when, t.ring)
	}
	t.host.Relax(core.ID(t.alarm), when.Sub(now))
}

// expire is the alarm's callback.
func (t *Timer) expire(fn func()) {
	now := instantOf(t.s.Now())
	rangAt := t.distrustAlarm()
	started := t.start(rangAt, now)
	t.settle(now)
	if started {
		t.host.Name(funcname.Of(fn))
		fn()
	}
}

// distrustAlarm makes the next settle set the alarm again, or cancel it. It
// returns what armed was.
func (t *Timer) distrustAlarm() instant {
	for {
		armed := t.armed.Load()
		next := rang
		if armed == moving || armed == rangInMoving {
			next = rangInMoving
		}
		if t.armed.CompareAndSwap(armed, next) {
			return armed
		}
	}
}

// start reports whether a run starts now. From then on the Timer is not pending.
func (t *Timer) start(rangAt, now instant) bool {
	for {
		deadline := t.deadline.Load()
		if deadline == unset || deadline > now {
			t.host.Excuse()
			return false
		}
		// A late driver may find it due although it was put off. Other timers
		// may be due in between, so it goes back in line if it can.
		wasPutOff := firstInstant <= rangAt && rangAt < deadline
		if wasPutOff && t.host.Excuse() {
			return false
		}
		if t.deadline.CompareAndSwap(deadline, unset) {
			return true
		}
	}
}
