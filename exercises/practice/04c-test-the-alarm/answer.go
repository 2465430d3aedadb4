package alarmtest

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
)

const ms = time.Millisecond

// Check fails t if the queues that newQueue makes break a rule of the alarm.
func Check(t testing.TB, newQueue NewQueue) {
	c := clock.NewManual()
	a := alarm.NewManual(c)
	q := newQueue(c, a)

	// add adds a timer that is due at a time counted from the clock's start.
	add := func(at, interval time.Duration) {
		if err := q.Add(timer.New(func() {}, clock.Start.Add(at), interval)); err != nil {
			t.Fatal(err)
		}
	}
	// wantAlarm checks what the alarm is set for, counted the same way.
	wantAlarm := func(rule string, want time.Duration) {
		got := "not armed"
		if when, armed := a.When(); armed {
			got = when.Sub(clock.Start).String()
		}
		if diff := cmp.Diff(want.String(), got); diff != "" {
			t.Fatalf("%s: the alarm (-want +got):\n%s", rule, diff)
		}
	}

	add(50*ms, 0)
	wantAlarm("the first timer sets the alarm", 50*ms)

	// TODO: every queue gets this far. Test the four rules.
}
