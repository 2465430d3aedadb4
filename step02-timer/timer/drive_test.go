package timer

import (
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// sloppy is a manual clock whose sleeps last actual(d) instead of d.
type sloppy struct {
	*clock.Manual
	actual func(time.Duration) time.Duration
}

func (s sloppy) Sleep(d time.Duration) { s.Advance(s.actual(d)) }

func TestDrive(t *testing.T) {
	exact := func(d time.Duration) time.Duration { return d }
	for _, tc := range []struct {
		rule           string
		interval, work time.Duration
		actual         func(time.Duration) time.Duration
		want           []time.Duration
	}{
		{"a one-shot runs once", 0, 0, exact, []time.Duration{10 * ms}},
		{"a repeater runs maxRuns times", 10 * ms, 0, exact, []time.Duration{10 * ms, 20 * ms, 30 * ms}},
		{"a callback's own work causes no drift", 10 * ms, 4 * ms, exact, []time.Duration{10 * ms, 20 * ms, 30 * ms}},
		{"a short sleep runs nothing early", 0, 0, func(d time.Duration) time.Duration { return min(d, 3*ms) }, []time.Duration{10 * ms}},
		{"late wake-ups add up", 10 * ms, 0, func(d time.Duration) time.Duration { return d + ms }, []time.Duration{11 * ms, 22 * ms, 33 * ms}},
	} {
		t.Run(tc.rule, func(t *testing.T) {
			c := sloppy{clock.NewManual(), tc.actual}
			var got []time.Duration
			Drive(c, New(func() {
				got = append(got, c.Elapsed())
				c.Advance(tc.work)
			}, clock.Start.Add(10*ms), tc.interval), 3)
			check.Equal(t, "times of the runs", tc.want, got)
		})
	}
}
