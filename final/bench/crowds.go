//go:build linux

package main

import (
	"log"
	"time"

	"example.com/timerlab/final/timer"
)

var crowdCalls = []call{
	{"Timer: Stop, Reset",
		func(s *scheduled, in script) func(int) {
			r := reusable{s.Scheduler, make([]*timer.Timer, in.timers)}
			in.fill(r, nothing)
			return func(i int) { r.replace(in.picks[i], in.delays[i]) }
		},
		func(r runtimeTimers, in script) func(int) {
			return func(i int) {
				r[in.picks[i]].Stop()
				r[in.picks[i]].Reset(in.delays[i])
			}
		}},
	{"NewTimer, Reset, Stop",
		func(s *scheduled, in script) func(int) {
			return func(i int) {
				t := timer.NewTimer(s.Scheduler, nothing)
				t.Reset(in.delays[i])
				t.Stop()
			}
		}, afterFuncAndStop},
	{"Calendar.RunAt, Cancel",
		func(s *scheduled, in script) func(int) {
			calendar := timer.NewCalendar(s.Scheduler, time.Now)
			today := time.Now().Round(0)
			for _, d := range in.delays[:in.timers] {
				calendar.RunAt(today.Add(d), nothing)
			}
			return func(i int) { calendar.Cancel(calendar.RunAt(today.Add(in.delays[i]), nothing)) }
		},
		func(_ runtimeTimers, in script) func(int) {
			today := time.Now().Round(0)
			return func(i int) { time.AfterFunc(time.Until(today.Add(in.delays[i])), nothing).Stop() }
		}},
}

// stopAll ends every client's timeout, as a server does when it shuts down.
func stopAll(name string, n int) []float64 {
	if name == nameTime {
		k := filledKeeper(nameTime, n, time.Minute).(*timeKeeper)
		return repeat(n, func(i int) { k.timers[i].Stop() })
	}
	k := filledKeeper(nameIdle, n, time.Minute).(*idleKeeper)
	return perOperation(n, func() { k.set.StopAll() })
}

// runSeries has n daily jobs, spread over the minutes of a day, run until there
// have been enough runs to time. Its date moves a day at a time.
func runSeries(n int) []float64 {
	clock := timer.NewManualClock()
	m := timer.NewManager(timer.WithClock(clock))
	today := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	ran := 0
	calendar := timer.NewCalendar(m, func() time.Time { return today })
	zone := time.FixedZone("", 3600)
	for i := range n {
		calendar.RunSchedule(timer.Daily(i/60%24, i%60, zone), func() { ran++ })
	}
	days := max(scaled(operations/10)/n, 1)
	cost := perOperation(n*days, func() {
		for range days {
			today = today.AddDate(0, 0, 1)
			clock.AdvanceAndRun(time.Second, m)
		}
	})
	if ran != n*days {
		log.Fatalf("%d of %d runs were made", ran, n*days)
	}
	return cost
}
