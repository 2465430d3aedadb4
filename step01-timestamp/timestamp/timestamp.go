// Package timestamp is the point in time that every deadline in the course is
// made of.
package timestamp

import (
	"fmt"
	"math"
	"time"
)

// A Timestamp counts microseconds since the Unix epoch, 1970-01-01 00:00 UTC.
// Compare timestamps with < and ==, but move them with Add, which cannot
// overflow.
type Timestamp int64

const (
	// Invalid means "no time at all". It is the zero value, so a Timestamp
	// that nobody has set is not mistaken for a deadline.
	Invalid Timestamp = 0
	// Earliest is the first valid timestamp.
	Earliest Timestamp = 1
	// Never is the last one, some 292,000 years away.
	Never Timestamp = math.MaxInt64
)

const microsPerSecond = 1_000_000

// start holds a reading of both clocks, wall and monotonic, from the moment
// the program began.
var start = time.Now()

// Now returns the current time: the date at start, plus the time that has
// passed since then on the monotonic clock. Setting the computer's date
// therefore cannot make it jump, and after a suspend it is behind the date.
func Now() Timestamp {
	return FromTime(start) + Timestamp(time.Since(start).Microseconds())
}

// Add returns the time d after t. It rounds up to a whole microsecond, so that
// a deadline is never early. Like plus, it stops at the ends of the range.
func (t Timestamp) Add(d time.Duration) Timestamp {
	micros := d.Microseconds()
	if d%time.Microsecond > 0 {
		micros++
	}
	return t.plus(micros)
}

// AddSeconds is Add for a delay in seconds, which may be too long for a
// time.Duration. A delay too large for an int64 of microseconds gives Never, or
// Earliest if it is negative. NaN, or an invalid t, gives Invalid.
func (t Timestamp) AddSeconds(seconds float64) Timestamp {
	// Go does not define what int64(f) is when f does not fit, so those cases
	// are settled before the conversion.
	switch micros := math.Ceil(seconds * microsPerSecond); {
	case math.IsNaN(micros):
		return Invalid
	case micros >= math.MaxInt64:
		return t.plus(math.MaxInt64)
	case micros <= math.MinInt64:
		return t.plus(math.MinInt64)
	default:
		return t.plus(int64(micros))
	}
}

// plus returns t moved by micros, but no later than Never and no earlier than
// Earliest. An invalid t gives Invalid.
func (t Timestamp) plus(micros int64) Timestamp {
	if !t.Valid() {
		return Invalid
	}
	// Ask how much room is left: the sum itself may already have wrapped.
	if micros > int64(Never-t) {
		return Never
	}
	return max(t+Timestamp(micros), Earliest)
}

// The rest of this file arrives finished.

// FromTime returns the date that t shows, to the microsecond.
func FromTime(t time.Time) Timestamp {
	return Timestamp(t.UnixMicro())
}

// Valid reports whether t is a real time: Earliest or later.
func (t Timestamp) Valid() bool {
	return t >= Earliest
}

// Sub returns the time from u to t. A gap of more than 292 years gives the
// largest or smallest time.Duration, as time.Time's Sub does.
func (t Timestamp) Sub(u Timestamp) time.Duration {
	return t.utc().Sub(u.utc())
}

// String returns seconds and six digits of microseconds, such as
// "1893456000.000250", or "invalid".
func (t Timestamp) String() string {
	if !t.Valid() {
		return "invalid"
	}
	return fmt.Sprintf("%d.%06d", int64(t/microsPerSecond), int64(t%microsPerSecond))
}

// Formatted returns the date in UTC, such as "20300101 00:00:00", followed by
// ".000250" if showMicros is set. An invalid t gives "invalid".
func (t Timestamp) Formatted(showMicros bool) string {
	switch {
	case !t.Valid():
		return "invalid"
	case showMicros:
		return t.utc().Format("20060102 15:04:05.000000")
	default:
		return t.utc().Format("20060102 15:04:05")
	}
}

// utc returns t as a time.Time in UTC.
func (t Timestamp) utc() time.Time {
	return time.UnixMicro(int64(t)).UTC()
}
