package timer_test

import (
	"testing"
	"time"

	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func zone(t *testing.T, name string) *time.Location {
	loc, err := time.LoadLocation(name)
	check.OK(t, err)
	return loc
}

// face returns what the clocks show at t, as a time in UTC.
func face(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// The model watches the clocks through a year, a quarter of an hour at a time.
// It runs a day's job the first time that they have reached its time.
//
// Guarantee 13.
func TestDailyAgreesWithWatchingTheClocksForAYear(t *testing.T) {
	for _, c := range []struct {
		zone string
		year int
	}{
		{"America/Santiago", 2026},    // skips midnight, and repeats the hour before it
		{"America/Havana", 2026},      // repeats the hour after midnight
		{"America/Nuuk", 2026},        // skips the last hour of a day
		{"America/New_York", 2040},    // a leap year beyond the zone's table
		{"Australia/Lord_Howe", 2026}, // half an hour
		{"Antarctica/Troll", 2026},    // two hours
		{"Africa/Casablanca", 2026},   // back for a month, and then forward
		{"Pacific/Chatham", 2026},     // changes at 02:45
		{"Pacific/Apia", 2011},        // had no 30 December
		{"Pacific/Kiritimati", 2026},  // 14 hours ahead
	} {
		loc := zone(t, c.zone)
		start := time.Date(c.year, 1, 5, 0, 0, 0, 0, loc).Add(-15 * time.Minute)
		for _, at := range []time.Duration{0, 30, 60, 120, 135, 150, 180, 23 * 60, 23*60 + 45} {
			next := timer.Daily(int(at/60), int(at%60), loc)
			owed := time.Date(c.year, 1, 5, 0, int(at), 0, 0, time.UTC)
			planned, runs := next(start), 0
			for now := start.Add(15 * time.Minute); runs < 365; now = now.Add(15 * time.Minute) {
				if c.zone == "Pacific/Apia" && owed.Format(time.DateOnly) == "2011-12-30" {
					owed = owed.Add(day)
				}
				due := !face(now).Before(owed)
				if due != now.Equal(planned) {
					t.Fatalf("%s: at %v the run for %v is due: %t; but Daily gave %v", c.zone, now, owed, due, planned)
				}
				if due {
					owed = owed.Add(day)
					planned = next(now)
					runs++
				} else if now.Minute() == 30 && now.Hour() < 4 && !next(now).Equal(planned) {
					t.Fatalf("%s: asked at %v, Daily gave %v, and before that %v", c.zone, now, next(now), planned)
				}
			}
		}
	}
}

// Guarantee 13.
func TestADailyJobRunsOnceOnTheDayThatHasNoMidnight(t *testing.T) {
	santiago := zone(t, "America/Santiago")
	eachCalendar(t, stepped, func(_ *testing.T, c *calendarRig) {
		c.set(time.Date(2026, 9, 4, 23, 0, 0, 0, santiago))
		c.series(timer.Daily(0, 0, santiago))
		for range 49 {
			c.runFor(time.Hour)
		}
		c.ran("2026-09-05 00:00", "2026-09-06 01:00", "2026-09-07 00:00")
	})
}

// Guarantee 6.
func TestDailyRefusesWhatIsNoTimeOfDay(t *testing.T) {
	for _, at := range [][2]int{{24, 0}, {-1, 0}, {0, 60}, {0, -1}} {
		check.Panics(t, "not a time of day", func() { timer.Daily(at[0], at[1], time.UTC) })
	}
	check.Panics(t, "nil", func() { timer.Daily(0, 0, nil) })
}
