package timer

import (
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
)

const ms = time.Millisecond

func nothing() {}

func TestNewKeepsWhatItIsGiven(t *testing.T) {
	runs := 0
	tm := New(func() { runs++ }, clock.Start, 5*ms)
	check.Equal(t, "Expiration", clock.Start, tm.Expiration())
	check.Equal(t, "Interval", 5*ms, tm.Interval())
	check.Equal(t, "runs before Run", 0, runs)
	tm.Run()
	check.Equal(t, "runs after Run", 1, runs)
}

func TestANilCallbackPanicsAtOnce(t *testing.T) {
	check.Panics(t, "timer: nil callback", func() { New(nil, clock.Start, 0) })
}

func TestOnlyAPositiveIntervalRepeats(t *testing.T) {
	for interval, want := range map[time.Duration]bool{-ms: false, 0: false, 1: true} {
		check.Equal(t, "Repeat with interval "+interval.String(), want, New(nothing, clock.Start, interval).Repeat())
	}
}

func TestSequencesStartAtOneAndNeverCollide(t *testing.T) {
	numCreated.Store(0) // as in a program that has just started
	got, want := make([]int64, 1000), make([]int64, 1000)
	var wg sync.WaitGroup
	for i := range got {
		want[i] = int64(i + 1)
		wg.Go(func() { got[i] = New(nothing, clock.Start, 0).Sequence() })
	}
	wg.Wait()
	slices.Sort(got)
	check.Equal(t, "sequence numbers", want, got)
	check.Equal(t, "NumCreated", 1000, NumCreated())
}

func TestRestartCountsFromNow(t *testing.T) {
	tm := New(nothing, clock.Start, 10*ms)
	tm.Restart(clock.Start.Add(3 * ms))
	check.Equal(t, "next deadline", 13*ms, tm.Expiration().Sub(clock.Start))
}

func TestRestartSpendsAOneShot(t *testing.T) {
	tm := New(nothing, clock.Start, 0)
	tm.Restart(clock.Start)
	check.Equal(t, "next deadline", timestamp.Invalid, tm.Expiration())
}
