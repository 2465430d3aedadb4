package metronometest_test

import (
	"time"

	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
)

// A design is a right way to wait. The zero design asks for all the time left.
type design string

const (
	naps            design = "never asks to sleep for more than a tenth of an interval"
	halves          design = "asks to sleep for half of the time left, until little is"
	wakesJustBefore design = "sleeps until just before the beat, and then for the rest"
)

// A bug is named by the rule that it breaks.
type bug string

const (
	trustsSleep      bug = "a sleep that ends too soon brings a tick early (rule 1)"
	countsFromWaking bug = "a sleep that ends late moves the later beats (rule 2)"
	waitsForTheNext  bug = "after a sleep that ends late, the tick waits for another beat (rule 2)"
	addsTheWork      bug = "the time that a tick takes moves the later beats (rule 3)"
	bursts           bug = "beats that pass during a tick are made up in a burst (rule 4)"
	skipsOnlyOne     bug = "of several beats that pass during a tick, only one is skipped (rule 4)"
	skipsOneMore     bug = "after beats have been missed, one that is still to come is skipped too (rule 4)"
	startsAgain      bug = "after beats have been missed, the next tick is not on a beat (rule 4)"
	takesThePresent  bug = "the next beat is not always strictly in the future (rule 4)"
	countsSkipped    bug = "skipped beats count towards n (rule 5)"
	ticksOnceMore    bug = "it ticks more than n times (rule 5)"
)

// A metronome is right, unless it has a bug.
type metronome struct {
	design design
	bug    bug
}

func (m metronome) run(c timer.Sleeper, interval time.Duration, n int, tick func()) {
	if interval <= 0 {
		panic("a metronome's interval must be positive")
	}
	if m.bug == ticksOnceMore {
		n++
	}
	due := c.Now().Add(interval)
	for ; n > 0; n-- {
		m.sleepUntil(c, due, interval)
		if m.bug == waitsForTheNext && c.Now() > due {
			due = due.Add(interval)
			m.sleepUntil(c, due, interval)
		}
		woke := c.Now()
		tick()
		switch m.bug {
		case countsFromWaking:
			due = woke
		case addsTheWork:
			due = due.Add(c.Now().Sub(woke))
		}
		var skipped int
		due, skipped = m.next(due, c.Now(), interval)
		if m.bug == countsSkipped {
			n -= skipped
		}
	}
}

// next returns the beat to wait for after the one that was due.
func (m metronome) next(due, now timestamp.Timestamp, interval time.Duration) (next timestamp.Timestamp, skipped int) {
	next = due.Add(interval)
	for next <= now {
		if m.bug == bursts || m.bug == skipsOnlyOne && skipped == 1 || m.bug == takesThePresent && next == now {
			break
		}
		skipped++
		next = next.Add(interval)
	}
	switch {
	case m.bug == skipsOneMore && skipped > 0:
		next = next.Add(interval)
	case m.bug == startsAgain && skipped > 0:
		next = now.Add(interval)
	}
	return next, skipped
}

func (m metronome) sleepUntil(c timer.Sleeper, due timestamp.Timestamp, interval time.Duration) {
	for sleeps := 0; c.Now() < due; sleeps++ {
		if sleeps == 1_000_000 {
			panic("the clock never reaches the beat: a short Sleep must still move it")
		}
		c.Sleep(m.design.sleep(due.Sub(c.Now()), interval))
		if m.bug == trustsSleep {
			return
		}
	}
}

// sleep returns how much of the time left to ask for.
func (d design) sleep(left, interval time.Duration) time.Duration {
	little := max(interval/10, time.Microsecond)
	switch {
	case d == naps:
		return min(left, little)
	case d == halves && left > little:
		return (left / 2).Truncate(time.Microsecond) // as fine as a timestamp goes
	case d == wakesJustBefore && left > little:
		return left - little
	}
	return left
}
