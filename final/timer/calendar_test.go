package timer_test

import (
	"fmt"
	"math"
	"path"
	"runtime"
	"testing"
	"time"
	"unsafe"

	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

var noon = time.Date(2030, 6, 1, 12, 0, 0, 0, time.UTC)

// calendarRig is a Calendar on a made-up date, which keeps pace with the rig's
// clock until the test sets it.
type calendarRig struct {
	*rig
	cal   *timer.Calendar
	setTo time.Time
	setAt timer.Timestamp
	reads int
}

func eachCalendar(t *testing.T, need trait, test func(*testing.T, *calendarRig)) {
	each(t, scheduler|need, func(t *testing.T, r *rig) {
		c := &calendarRig{rig: r}
		c.set(noon)
		c.cal = timer.NewCalendar(r.Scheduler, func() time.Time { c.reads++; return c.date() })
		test(t, c)
	})
}

func (c *calendarRig) date() time.Time    { return c.setTo.Add(c.Now().Sub(c.setAt)) }
func (c *calendarRig) set(date time.Time) { c.setTo, c.setAt = date, c.Now() }

// at schedules a callback that logs name, at d past noon.
func (c *calendarRig) at(d time.Duration, name string) timer.ID {
	return c.cal.RunAt(noon.Add(d), c.note(name))
}

// drain runs passes until the Calendar has given its timer back.
func (c *calendarRig) drain() {
	end := c.Now().Add(patience)
	for c.Len() > 0 {
		if c.Now().After(end) {
			c.t.Fatal("the Calendar still holds a timer")
		}
		c.runFor(ms)
	}
}

// Guarantee 13.
func TestACalendarRunsByDateThenByArrivalAndNeverEarly(t *testing.T) {
	eachCalendar(t, anyKind, func(t *testing.T, c *calendarRig) {
		for i, d := range []time.Duration{3 * ms, ms, 3 * ms, -day, ms} {
			when := noon.Add(d).In(time.FixedZone("", -3600*i))
			c.cal.RunAt(when, func() {
				check.NotEarly(t, "the date", d, c.date().Sub(noon))
				c.note(fmt.Sprint(i))()
			})
		}
		c.drain()
		c.ran("3", "1", "4", "0", "2")
	})
}

// Guarantee 13.
func TestACalendarIsPunctualWhileTheClockIsLeftAlone(t *testing.T) {
	eachCalendar(t, simulated, func(t *testing.T, c *calendarRig) {
		for _, start := range []time.Time{{}, noon} {
			c.set(start)
			var got []time.Duration
			want := []time.Duration{1, 300 * ms, time.Second, 2500 * ms, time.Minute + 1}
			for i := range want { // Latest first, so that each moves the check.
				c.cal.RunAt(start.Add(want[len(want)-1-i]), func() { got = append(got, c.date().Sub(start)) })
			}
			c.runFor(time.Hour)
			check.Equal(t, "when they ran", want, got)
		}
	})
}

// Guarantee 13.
func TestACalendarFollowsAStepEitherWayAndOtherTimersDoNot(t *testing.T) {
	eachCalendar(t, simulated, func(t *testing.T, c *calendarRig) {
		c.at(time.Hour, "13:00")
		c.at(time.Hour+time.Minute, "13:01")
		c.RunAfter(90*time.Second, c.note("90 s"))
		c.runFor(1)
		c.set(noon.Add(time.Hour))
		c.runFor(time.Second)
		c.ran("13:00")

		c.set(noon)
		c.runFor(time.Hour + time.Minute - 1)
		c.ran("90 s")
		c.runFor(1)
		c.ran("13:01")
	})
}

// Guarantee 13.
func TestAStepBackInTheMiddleOfAPassStopsIt(t *testing.T) {
	eachCalendar(t, simulated, func(t *testing.T, c *calendarRig) {
		c.cal.RunAt(noon, func() { c.set(noon.Add(-time.Minute)) })
		c.at(0, "noon")
		c.runFor(time.Minute - 1)
		c.ran()
		c.runFor(1)
		c.ran("noon")
	})
}

// Guarantee 13.
func TestEveryDateKeepsItsOrderAndWaitsItsTurn(t *testing.T) {
	year := func(y int) time.Time { return time.Date(y, 1, 1, 0, 0, 0, 0, time.UTC) }
	dates := []time.Time{
		time.Unix(math.MinInt64, 0), year(-1e9), {}, year(1).Add(1), year(1600), time.Unix(0, 0), noon,
		year(2263), year(9999), year(9999).Add(1), year(1e9), time.Unix(math.MaxInt64-62135596800, 999_999_999),
	}
	eachCalendar(t, stepped, func(t *testing.T, c *calendarRig) {
		var now time.Time
		cal := timer.NewCalendar(c.Scheduler, func() time.Time { return now })
		var names []string
		add := func() {
			names = nil
			for i := range dates {
				names = append(names, fmt.Sprint(i))
				last := len(dates) - 1 - i
				cal.RunAt(dates[last], c.note(fmt.Sprint(last)))
			}
		}
		add()
		for i, date := range dates {
			now = date.Add(-1)
			c.runFor(2 * time.Second)
			c.ran()
			now = date
			c.runFor(time.Second)
			c.ran(names[i])
		}
		add() // Now they are all overdue.
		c.pass()
		c.ran(names...)
	})
}

// A test cannot set the machine's clock. It forges what that leaves behind: a
// time.Time whose wall reading is an hour out from its monotonic one.
//
// Guarantee 13.
func TestACalendarIgnoresMonotonicReadings(t *testing.T) {
	now := time.Now()
	later := now
	const secondsShift = 30 // where a time.Time's first word keeps the wall's seconds
	*(*uint64)(unsafe.Pointer(&later)) += 3600 << secondsShift
	if later.Unix()-now.Unix() != 3600 || later.Sub(now) != 0 {
		t.Skip("this release of Go lays time.Time out differently")
	}
	eachCalendar(t, stepped, func(t *testing.T, c *calendarRig) {
		date := now
		cal := timer.NewCalendar(c.Scheduler, func() time.Time { return date })
		cal.RunAt(later, c.note("later"))
		cal.RunAt(now, c.note("now"))
		c.runFor(time.Second)
		c.ran("now")
		date = later
		c.runFor(time.Second)
		c.ran("later")
	})
}

// Guarantee 13.
func TestOneCheckASecondServesACalendarAndAnEmptyOneHoldsNoTimer(t *testing.T) {
	eachCalendar(t, simulated, func(t *testing.T, c *calendarRig) {
		check.Equal(t, "timers when new", 0, c.Len())
		var ids []timer.ID
		for i := range 1000 {
			ids = append(ids, c.at(day+time.Duration(i), "cancelled"))
		}
		c.reads = 0
		c.runFor(time.Minute)
		check.Equal(t, "timers, and readings in a minute", []int{1, 60}, []int{c.Len(), c.reads})
		for _, id := range ids {
			c.cal.Cancel(id)
		}
		check.Equal(t, "timers after the last Cancel", 0, c.Len())
		c.at(0, "last")
		c.runFor(1)
		c.ran("last")
		check.Equal(t, "timers after the last callback", 0, c.Len())
	})
}

// Guarantee 13.
func TestADateThatStandsStillIsNotReadEveryNanosecond(t *testing.T) {
	eachCalendar(t, simulated, func(t *testing.T, c *calendarRig) {
		reads := 0
		timer.NewCalendar(c.Scheduler, func() time.Time {
			reads++
			if reads > 100 {
				t.Fatal("the date was read 100 times in a minute")
			}
			return noon
		}).RunAt(noon.Add(1), c.note("early"))
		c.runFor(time.Minute)
		c.ran()
	})
}

// Guarantee 13.
func TestAddingToACalendarDoesNotPutOffWhatIsDue(t *testing.T) {
	eachCalendar(t, stepped, func(t *testing.T, c *calendarRig) {
		c.RunAfter(0, func() { c.at(day, "tomorrow") })
		c.at(0, "due")
		c.stepper.RunExpired()
		c.ran("due")
	})
}

// Guarantee 13.
func TestACalendarsCancelTellsTheTruthInACallback(t *testing.T) {
	eachCalendar(t, anyKind, func(t *testing.T, c *calendarRig) {
		var self, next timer.ID
		self = c.cal.RunAt(noon, func() {
			added := c.at(-day, "added")
			got := []bool{c.cal.Cancel(self), c.cal.Cancel(next), c.cal.Cancel(next), c.cal.Cancel(added)}
			check.Equal(t, "Cancel of itself, the next, the next again and a new one", []bool{false, true, false, true}, got)
		})
		next = c.at(0, "next")
		c.at(0, "last")
		c.drain()
		c.ran("last")
	})
}

// Guarantee 13.
func TestACalendarsIDsAreItsOwn(t *testing.T) {
	eachCalendar(t, anyKind, func(t *testing.T, c *calendarRig) {
		other := timer.NewCalendar(c.Scheduler, c.date)
		spent := c.at(0, "cancelled")
		c.cal.Cancel(spent)
		own, foreign, plain := c.at(0, "own"), other.RunAt(noon, c.note("foreign")), c.RunAfter(0, c.note("plain"))
		for _, id := range []timer.ID{{}, spent, foreign, plain} {
			check.Equal(t, "Cancel", false, c.cal.Cancel(id))
		}
		c.refuses("a Calendar's ID", own)
		c.drain()
		c.ran("own", "foreign", "plain")
	})
}

// Guarantee 13.
func TestAPanicLosesNoOtherDate(t *testing.T) {
	eachCalendar(t, anyKind, func(t *testing.T, c *calendarRig) {
		id := c.cal.RunAt(noon, func() {
			c.at(-day, "added")
			boom()
		})
		c.at(0, "after")
		check.Panics(t, "boom", c.drain)
		check.Equal(t, "Cancel of the one that panicked", false, c.cal.Cancel(id))
		c.drain()
		c.ran("after", "added")
	})
}

// Guarantee 13.
func TestACalendarWhoseLastCallbackPanicsHoldsNoTimer(t *testing.T) {
	eachCalendar(t, stepped, func(t *testing.T, c *calendarRig) {
		c.cal.RunAt(noon, boom)
		check.Panics(t, "boom", c.pass)
		check.Equal(t, "timers", 0, c.Len())
	})
}

// Guarantee 16.
func TestStatsNamesACalendarsCallback(t *testing.T) {
	eachCalendar(t, anyKind, func(t *testing.T, c *calendarRig) {
		c.cal.RunAt(noon, c.firstJob)
		c.cal.RunAt(noon, c.lastJob)
		c.drain()
		c.ran(".firstJob", ".lastJob")
	})
}

func (c *calendarRig) firstJob() { c.noteRunning() }
func (c *calendarRig) lastJob()  { c.noteRunning() }

func (c *calendarRig) noteRunning() {
	c.note(path.Ext(c.Scheduler.(interface{ Stats() timer.Stats }).Stats().Running))()
}

// Guarantee 13.
func TestACalendarOutlivesAPanicInDate(t *testing.T) {
	eachCalendar(t, simulated, func(t *testing.T, c *calendarRig) {
		read := nothing
		cal := timer.NewCalendar(c.Scheduler, func() time.Time { read(); return noon })
		cal.RunAt(noon, c.note("kept"))
		read = boom
		check.Panics(t, "boom", func() { cal.RunAt(noon, c.note("refused")) })
		check.Panics(t, "boom", c.drain)
		read = nothing
		c.drain()
		c.ran("kept")
	})
}

// Guarantee 13.
func TestACalendarRefusesNilAtTheCall(t *testing.T) {
	m := timer.NewManager()
	check.Panics(t, "nil", func() { timer.NewCalendar(nil, time.Now) })
	check.Panics(t, "nil", func() { timer.NewCalendar(m, nil) })
	check.Panics(t, "nil callback", func() { timer.NewCalendar(m, time.Now).RunAt(noon, nil) })
	check.Equal(t, "timers", 0, m.Len())
}

// Guarantee 13.
func TestADateThatReaddsItselfStarvesNoOther(t *testing.T) {
	eachCalendar(t, stepped, func(t *testing.T, c *calendarRig) {
		var again func()
		again = func() {
			c.note("again")()
			c.cal.RunAt(time.Time{}, again)
		}
		c.cal.RunAt(time.Time{}, again)
		c.at(0, "noon")
		c.at(day, "tomorrow")
		c.stepper.RunExpired()
		c.ran("again", "noon")
		c.stepper.RunExpired()
		c.ran("again")
	})
}

// Guarantee 13.
func TestADateThatFallsDueDuringAPassWaitsForTheNext(t *testing.T) {
	eachCalendar(t, stepped, func(t *testing.T, c *calendarRig) {
		c.cal.RunAt(noon, func() {
			c.at(ms, "later")
			c.at(-ms, "earlier")
			c.clock.Advance(time.Second)
		})
		c.stepper.RunExpired()
		c.ran()
		c.stepper.RunExpired()
		c.ran("earlier", "later")
	})
}

// Guarantee 13.
func TestClosingTheSchedulerStopsACalendarAtOnce(t *testing.T) {
	each(t, realTime, func(t *testing.T, r *rig) {
		cal := timer.NewCalendar(r.runner, time.Now)
		cal.RunAt(time.Time{}, func() { check.OK(t, r.runner.Close()) })
		cal.RunAt(time.Time{}, r.note("after Close"))
		check.OK(t, r.runner.Run(t.Context()))
		r.ran()
		check.Equal(t, "the ID, once closed", timer.ID{}, cal.RunAt(time.Time{}, nothing))
	})
}

// Guarantee 13.
func TestACalendarLetsGoOfItsCallbacks(t *testing.T) {
	eachCalendar(t, stepped, func(t *testing.T, c *calendarRig) {
		fire, firedHeld := tracked()
		cancel, cancelledHeld := tracked()
		c.cal.RunAt(noon, fire)
		id := c.cal.RunAt(noon.Add(day), cancel)
		c.pass()
		check.Equal(t, "held: fired, pending", []bool{false, true}, []bool{firedHeld(), cancelledHeld()})
		c.cal.Cancel(id)
		check.Equal(t, "held: cancelled", false, cancelledHeld())
		runtime.KeepAlive(c)
	})
}
