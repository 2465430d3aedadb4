package timer

import "time"

// correction is the least step back that is taken for the mending of a wrong
// date. The figure is cron's.
const correction = 3 * time.Hour

// dateClock reads the date beside a clock that is never set, and so can tell
// when the date has been.
type dateClock struct {
	date   func() time.Time
	steady Clock

	now         time.Time // the latest reading of date, with no monotonic part
	readAt      Timestamp // when it was taken
	changedAt   Timestamp // date has read the same since then
	corrections int       // how many there have been
	correctedTo time.Time // the earliest date that the last can have set, since it is noticed only later
}

// dateReading is a date, and which corrections it comes after.
type dateReading struct {
	date        time.Time
	corrections int
}

// read takes a reading, and reports whether it follows a correction.
func (c *dateClock) read() (corrected bool) {
	now := c.date().Round(0)
	readAt := c.steady.Now()
	elapsed := readAt.Sub(c.readAt)
	expected := c.now.Add(elapsed)
	corrected = now.Before(c.now) && expected.Sub(now) >= correction
	if corrected {
		c.corrections++
		c.correctedTo = now.Add(-elapsed)
	}
	if !now.Equal(c.now) || c.changedAt.IsZero() {
		c.changedAt = readAt
	}
	c.now = now
	c.readAt = readAt
	return corrected
}

func (c *dateClock) reading() dateReading { return dateReading{c.now, c.corrections} }

func (c *dateClock) stoodStill() time.Duration { return c.readAt.Sub(c.changedAt) }
