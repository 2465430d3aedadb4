package metronometest

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/timerlab/step01-timestamp/clock"
)

const ms = time.Millisecond

// Check fails t if m breaks a rule.
func Check(t testing.TB, m Metronome) {
	want := func(rule string, got []time.Duration, ticks ...time.Duration) {
		if diff := cmp.Diff(fmt.Sprint(ticks), fmt.Sprint(got)); diff != "" {
			t.Errorf("%s: the times of the ticks (-want +got):\n%s", rule, diff)
		}
	}
	exact := func(d time.Duration) time.Duration { return d }

	want("with no bad luck", play(m, exact, 0), 10*ms, 20*ms, 30*ms)

	// TODO: nearly every metronome gets this far. Bring some bad luck.
}

// play asks m for 3 ticks, 10 ms apart, and returns when each began. A Sleep(d)
// really lasts sleep(d), and each tick takes work.
func play(m Metronome, sleep func(time.Duration) time.Duration, work time.Duration) []time.Duration {
	c := sleeper{clock.NewManual(), sleep}
	var ticks []time.Duration
	m(c, 10*ms, 3, func() {
		ticks = append(ticks, c.Now().Sub(clock.Start))
		c.Advance(work)
	})
	return ticks
}

// A sleeper is a manual clock whose sleeps need not last as long as was asked.
type sleeper struct {
	*clock.Manual
	really func(time.Duration) time.Duration
}

func (s sleeper) Sleep(d time.Duration) { s.Advance(s.really(d)) }
