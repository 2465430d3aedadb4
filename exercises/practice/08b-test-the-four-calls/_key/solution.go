package calltest

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const ms = time.Millisecond

// Check fails t if the loops that newLoop makes break a promise.
func Check(t testing.TB, newLoop func() Loop) {
	var l Loop
	var runs []string
	// fresh starts again, with a new loop.
	fresh := func() { l, runs = newLoop(), nil }
	// note is a callback that writes down when it ran.
	note := func() { runs = append(runs, l.Now().Sub(clock.Start).String()) }
	// wantRuns checks every run since fresh.
	wantRuns := func(rule string, want ...string) {
		if diff := cmp.Diff(want, runs); diff != "" {
			t.Fatalf("%s: the runs (-want +got):\n%s", rule, diff)
		}
	}

	fresh()
	l.RunAfter(10*ms, note)
	l.RunFor(50 * ms)
	wantRuns("a one-shot runs once, on time", "10ms")

	fresh()
	l.RunAt(l.Now().Add(-ms), note)
	wantRuns("nothing runs inside the call")
	l.RunFor(0)
	wantRuns("a time in the past means the next turn", "0s")

	fresh()
	l.RunAfter(10*ms, note)
	l.Stall(4 * ms)
	l.RunFor(50 * ms)
	wantRuns("a delay counts from the call", "10ms")

	fresh()
	l.RunEvery(10*ms, note)
	l.Cancel(0)
	l.RunFor(25 * ms)
	wantRuns("a repeater starts after one interval, and is not the zero id", "10ms", "20ms")

	for _, interval := range []time.Duration{-ms, 0} {
		check.Panics(t, "interval", func() { l.RunEvery(interval, note) })
	}
}
