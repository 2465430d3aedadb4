package core

import (
	"cmp"
	"math"
	"math/bits"
	"sync/atomic"
	"time"
)

// Time is an instant on the monotonic clock. As a struct, it keeps timer.Timestamp opaque.
type Time struct{ ns uint64 }

const (
	// origin is the reading at program start. It leaves 146 years of past,
	// which testing/synctest needs because its clock starts in 2000.
	origin = 1 << 62

	// horizon is the last instant that a pass can reach. The largest delay
	// lands beyond it and so never expires, yet does not saturate, so
	// ResetFromStart can still work out where it began.
	horizon = origin + math.MaxInt64 - 1

	// never is later than every deadline that can expire.
	never = math.MaxUint64
)

// longAgo is the earliest Time that is not the zero Time.
var longAgo = Time{1}

// Start is when the program started.
var Start = time.Now()

// Origin returns Start as a Time.
func Origin() Time { return Time{origin} }

// Never returns the last Time, at which no timer expires.
func Never() Time { return Time{never} }

// Now reads the monotonic clock alone, at half the cost of time.Now.
func Now() Time { return Time{origin + uint64(time.Since(Start))} }

// Add returns t+d, saturating. The zero Time stays zero, and no other becomes it.
func (t Time) Add(d time.Duration) Time {
	back := -uint64(d)
	switch {
	case t.ns == 0:
		return t
	case d >= 0:
		return Time{addSaturating(t.ns, uint64(d))}
	case back < t.ns:
		return Time{t.ns - back}
	}
	return longAgo
}

// Sub returns t-u, saturating.
func (t Time) Sub(u Time) time.Duration {
	if t.ns >= u.ns {
		return time.Duration(min(t.ns-u.ns, math.MaxInt64))
	}
	return time.Duration(-min(u.ns-t.ns, 1<<63))
}

// Compare returns -1, 0 or +1 as t is before, equal to or after u.
func (t Time) Compare(u Time) int { return cmp.Compare(t.ns, u.ns) }

// Before reports whether t is earlier than u.
func (t Time) Before(u Time) bool { return t.ns < u.ns }

// IsNever reports whether t is too far off for a timer ever to expire at it.
func (t Time) IsNever() bool {
	return t.ns > horizon || bubbleEnd.Before(t) && CurrentBubble() != NoBubble
}

// reachable returns t, or the horizon if t is beyond it.
func (t Time) reachable() Time { return Time{min(t.ns, horizon)} }

func earlier(t, u Time) Time { return Time{min(t.ns, u.ns)} }
func later(t, u Time) Time   { return Time{max(t.ns, u.ns)} }

func addSaturating(a, b uint64) uint64 {
	sum, carry := bits.Add64(a, b, 0)
	return sum | -carry
}

// AtomicTime is a Time that goroutines can share.
type AtomicTime struct{ ns atomic.Uint64 }

// Load returns the stored Time.
func (a *AtomicTime) Load() Time { return Time{a.ns.Load()} }

// Store replaces the stored Time.
func (a *AtomicTime) Store(t Time) { a.ns.Store(t.ns) }
