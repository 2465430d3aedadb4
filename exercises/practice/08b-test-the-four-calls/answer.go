package calltest

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/timerlab/step01-timestamp/clock"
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

	// TODO: every loop gets this far. Test the six rules.
}
