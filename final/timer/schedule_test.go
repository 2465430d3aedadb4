package timer_test

import (
	"testing"
	"time"

	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func everyMinute(after time.Time) time.Time { return after.Truncate(time.Minute).Add(time.Minute) }

// series schedules a callback that logs the date, and then calls each of then.
func (c *calendarRig) series(next func(time.Time) time.Time, then ...func()) timer.ID {
	return c.cal.RunSchedule(next, func() {
		c.note(c.date().Format("2006-01-02 15:04"))()
		for _, fn := range then {
			fn()
		}
	})
}

// Guarantee 13.
func TestASeriesRunsUntilItsScheduleEndsOrItIsCancelled(t *testing.T) {
	eachCalendar(t, simulated, func(t *testing.T, c *calendarRig) {
		ended := c.series(func(after time.Time) time.Time {
			if after.Minute() == 2 {
				return time.Time{}
			}
			return everyMinute(after)
		})
		c.runFor(5 * time.Minute)
		c.ran("2030-06-01 12:01", "2030-06-01 12:02")

		var own timer.ID
		own = c.series(everyMinute, func() { check.Equal(t, "Cancel from its own run", true, c.cal.Cancel(own)) })
		c.runFor(5 * time.Minute)
		c.ran("2030-06-01 12:06")

		empty := c.series(func(time.Time) time.Time { return time.Time{} })
		check.Equal(t, "Cancel of a series that has ended", false, c.cal.Cancel(ended) || c.cal.Cancel(own) || c.cal.Cancel(empty))
		check.Equal(t, "timers", 0, c.Len())
	})
}

// Guarantee 13.
func TestASeriesFollowsEachKindOfStep(t *testing.T) {
	const year = 365 * day
	for name, step := range map[string]struct {
		by   time.Duration
		want []string // in the three hours after the step
	}{
		"a suspend of three days is made up once":  {3*day + time.Hour, []string{"2030-06-04 13:01"}},
		"a step back of two hours repeats nothing": {-2 * time.Hour, nil},
		"nor does one of nearly three":             {-3*time.Hour + time.Second, nil},
		"one of three hours is a correction":       {-3 * time.Hour, []string{"2030-06-01 12:00"}},
		"it may be to just before a run":           {-year - time.Minute - 500*ms, []string{"2029-06-01 12:00"}},
		"and so is one of a year":                  {-year - time.Hour, []string{"2029-06-01 12:00"}},
	} {
		t.Run(name, func(t *testing.T) {
			eachCalendar(t, stepped, func(_ *testing.T, c *calendarRig) {
				c.set(noon.Add(-time.Minute))
				c.series(timer.Daily(12, 0, time.UTC))
				c.runFor(2 * time.Minute)
				c.ran("2030-06-01 12:00")
				c.set(c.date().Add(step.by))
				c.runFor(3 * time.Hour)
				c.ran(step.want...)
			})
		})
	}
}

// The correction comes while the series is out of line, and the Calendar notices it first.
//
// Guarantee 13.
func TestACorrectionDuringARunOrWhileNextIsAskedIsNotMissed(t *testing.T) {
	for _, call := range []int{1, 2} { // RunSchedule's own, and the one after the first run
		eachCalendar(t, stepped, func(_ *testing.T, c *calendarRig) {
			calls := 0
			c.set(noon.AddDate(1, 0, 0))
			c.series(func(after time.Time) time.Time {
				calls++
				if calls == call {
					c.set(noon)
					c.cal.Cancel(c.cal.RunSchedule(everyMinute, nothing))
				}
				return everyMinute(after)
			})
			for calls < call {
				c.runFor(time.Second)
			}
			c.log = nil
			c.runFor(2 * time.Minute)
			c.ran("2030-06-01 12:01", "2030-06-01 12:02")
		})
	}
}

// Guarantees 9 and 13.
func TestAPanicInARunDoesNotEndItsSeries(t *testing.T) {
	eachCalendar(t, simulated, func(t *testing.T, c *calendarRig) {
		c.series(everyMinute, boom)
		for range 2 {
			check.Panics(t, "boom", func() { c.runFor(time.Hour) })
		}
		c.ran("2030-06-01 12:01", "2030-06-01 12:02")
	})
}

// Guarantee 13.
func TestAScheduleThatDoesNotMoveOnPanicsOnceAndEnds(t *testing.T) {
	eachCalendar(t, simulated, func(t *testing.T, c *calendarRig) {
		check.Panics(t, "asked for a date after", func() { c.series(func(after time.Time) time.Time { return after }) })
		check.Panics(t, "nil", func() { c.cal.RunSchedule(nil, nothing) })
		check.Panics(t, "nil", func() { c.cal.RunSchedule(everyMinute, nil) })

		c.series(func(time.Time) time.Time { return noon.Add(time.Minute) })
		c.at(time.Minute, "bystander")
		check.Panics(t, "asked for a date after", func() { c.runFor(time.Hour) })
		c.runFor(time.Hour)
		c.ran("2030-06-01 12:01", "bystander")
		check.Equal(t, "timers", 0, c.Len())
	})
}

// Guarantee 13.
func TestADateThatStandsStillIsNoCorrection(t *testing.T) {
	m, r := manual(t)
	asked := 0
	timer.NewCalendar(m, func() time.Time { return noon }).RunSchedule(func(after time.Time) time.Time {
		asked++
		return everyMinute(after)
	}, nothing)
	r.clock.Advance(day)
	m.RunExpired()
	check.Equal(t, "calls of next", 1, asked)
}
