package timer

import (
	"time"

	"example.com/timerlab/final/internal/core"
)

// Timestamp is an instant on the monotonic clock, to the nanosecond. Setting
// the wall clock does not move it. Timestamps can be compared with ==, and mean
// nothing to another process. The zero Timestamp is unset, and precedes every
// reading.
type Timestamp core.Time

// Now reads the monotonic clock or, under testing/synctest, the bubble's.
func Now() Timestamp { return Timestamp(core.Now()) }

// Add returns t+d. It saturates rather than overflow, and an unset t stays unset.
func (t Timestamp) Add(d time.Duration) Timestamp { return Timestamp(core.Time(t).Add(d)) }

// Sub returns t-u. It saturates rather than overflow.
func (t Timestamp) Sub(u Timestamp) time.Duration { return core.Time(t).Sub(core.Time(u)) }

// Compare returns -1, 0 or +1 as t is before, equal to or after u.
func (t Timestamp) Compare(u Timestamp) int { return core.Time(t).Compare(core.Time(u)) }

// Equal is ==, as a method for go-cmp and the like.
func (t Timestamp) Equal(u Timestamp) bool { return t == u }

// Before reports whether t is earlier than u.
func (t Timestamp) Before(u Timestamp) bool { return core.Time(t).Before(core.Time(u)) }

// After reports whether t is later than u.
func (t Timestamp) After(u Timestamp) bool { return u.Before(t) }

// IsZero reports whether t is unset.
func (t Timestamp) IsZero() bool { return t == Timestamp{} }

// String gives t from the program's start, as in "T+1.5s"; or "unset", or
// "never" if no timer could expire at t.
func (t Timestamp) String() string {
	since := core.Time(t).Sub(core.Origin())
	switch {
	case t.IsZero():
		return "unset"
	case core.Time(t).IsNever():
		return "never"
	case since < 0:
		return "T" + since.String()
	}
	return "T+" + since.String()
}
