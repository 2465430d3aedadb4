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

	short := func(d time.Duration) time.Duration { return min(d, 4*ms) }
	want("a short sleep brings no tick early", play(m, short, 0), 10*ms, 20*ms, 30*ms)

	long := func(d time.Duration) time.Duration { return d + ms }
	for i, at := range play(m, long, 0) {
		if beat := time.Duration(i+1) * 10 * ms; at < beat || at > beat+ms {
			t.Errorf("a long sleep moves no beat: a tick at %v, want one from %v to %v", at, beat, beat+ms)
		}
	}

	want("a slow tick moves no beat", play(m, exact, 3*ms), 10*ms, 20*ms, 30*ms)
	want("a beat that comes as a tick ends is missed", play(m, exact, 10*ms), 10*ms, 30*ms, 50*ms)
	want("missed beats are skipped, and not counted", play(m, exact, 25*ms), 10*ms, 40*ms, 70*ms)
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
