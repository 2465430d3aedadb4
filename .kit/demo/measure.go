package demo

import (
	"slices"
	"time"
)

// About formats a measured time to three digits. The leading ~ tells the
// reader, and the check of the lessons, that it differs from run to run.
func About(d time.Duration) string {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return "~" + d.Round(unit).String()
}

// Mean returns the mean time of one call, where work makes that many calls.
// prepare runs before each round of work, and is not timed.
//
// Windows's clock moves only every 0.5 to 16 ms, so one short round would read
// as no time at all. Mean goes on until ten ticks have fallen inside work.
func Mean(calls int, prepare, work func()) time.Duration { return mean(time.Now, calls, prepare, work) }

func mean(now func() time.Time, calls int, prepare, work func()) time.Duration {
	var tick, total time.Duration
	for begin := now(); tick == 0; {
		tick = now().Sub(begin)
	}
	made := 0
	for total < max(10*tick, 5*time.Millisecond) {
		prepare()
		begin := now()
		work()
		total += now().Sub(begin)
		made += calls
	}
	return total / time.Duration(made)
}

// Median times n calls of f, and returns the middle time. Each call must take
// longer than a tick of the clock.
func Median(n int, f func() error) (time.Duration, error) {
	times := make([]time.Duration, n)
	for i := range times {
		begin := time.Now()
		if err := f(); err != nil {
			return 0, err
		}
		times[i] = time.Since(begin)
	}
	slices.Sort(times)
	return times[n/2], nil
}
