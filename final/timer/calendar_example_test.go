package timer_test

import (
	"fmt"
	"log"
	"time"
	_ "time/tzdata" // for machines that have no zone files

	"example.com/timerlab/final/timer"
)

// New York has no 02:30 on the Sunday when daylight time begins.
func ExampleCalendar_RunSchedule() {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		log.Fatal(err)
	}

	// A server would pass its running Scheduler, and time.Now.
	clock := timer.NewManualClock()
	timers := timer.NewManager(timer.WithClock(clock))
	start, friday := clock.Now(), time.Date(2026, time.March, 6, 12, 0, 0, 0, zone)
	now := func() time.Time { return friday.Add(clock.Now().Sub(start)) }
	calendar := timer.NewCalendar(timers, now)

	calendar.RunSchedule(timer.Daily(2, 30, zone), func() {
		fmt.Println("backup at", now().Format("Mon 15:04 MST"))
	})

	clock.AdvanceAndRun(3*24*time.Hour, timers)
	// Output:
	// backup at Sat 02:30 EST
	// backup at Sun 03:00 EDT
	// backup at Mon 02:30 EDT
}
