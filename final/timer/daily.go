package timer

import (
	"fmt"
	"time"
)

const day = 24 * time.Hour

// Daily returns a schedule, for [Calendar.RunSchedule], with one run on each day,
// when the clocks in loc show hour:minute. If they skip that time, the run is just
// after the gap. If they show it twice, it is the first time. Daily panics if loc
// is nil, or if hour:minute is not from 00:00 to 23:59.
func Daily(hour, minute int, loc *time.Location) func(after time.Time) time.Time {
	if loc == nil {
		panic("timer: nil location")
	}
	if hour < 0 || hour > 23 || minute < 0 || minute > 59 {
		panic(fmt.Sprintf("timer: %02d:%02d is not a time of day", hour, minute))
	}
	timeOfDay := time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute
	return func(after time.Time) time.Time {
		year, month, today := after.In(loc).Date()
		for midnight := time.Date(year, month, today, 0, 0, 0, 0, time.UTC); ; midnight = midnight.Add(day) {
			when := firstShowing(midnight.Add(timeOfDay), loc)
			// A country that crosses the date line may leave a whole day out.
			dayExists := firstShowing(midnight, loc).Day() == midnight.Day()
			if dayExists && when.After(after) {
				return when
			}
		}
	}
}

// firstShowing returns the first instant at which loc's clocks show what UTC's
// show at face, or anything later. time.Date will not do: in a gap or an overlap
// it may choose either side.
func firstShowing(face time.Time, loc *time.Location) time.Time {
	from := face.Add(-day).In(loc) // No zone is a whole day ahead of UTC.
	for {
		_, offset := from.Zone()
		when := face.Add(-time.Duration(offset) * time.Second).In(loc)
		if when.Before(from) { // The clocks have just jumped over it.
			return from
		}
		_, change := from.ZoneBounds()
		if !change.After(from) || when.Before(change) { // The first is for a zone with no end.
			return when
		}
		from = change
	}
}
