package metronometest_test

import (
	"testing"

	"example.com/timerlab/exercises/internal/catch"
	metronometest "example.com/timerlab/exercises/practice/02c-test-the-metronome"
)

//timerlab:core
func TestAcceptsTheRightMetronome(t *testing.T) { catch.Accepts(t, with(metronome{})) }

func TestAcceptsOtherDesigns(t *testing.T) {
	for _, d := range []design{naps, halves, wakesJustBefore} {
		catch.AcceptsDesign(t, string(d), with(metronome{design: d}))
	}
}

func TestCatchesAnEarlyTick(t *testing.T) { rejects(t, trustsSleep) }

//timerlab:core
func TestCatchesDriftFromLongSleeps(t *testing.T) { rejects(t, countsFromWaking, waitsForTheNext) }

func TestCatchesDriftFromSlowTicks(t *testing.T) { rejects(t, addsTheWork) }

func TestCatchesTheWrongNextBeat(t *testing.T) {
	rejects(t, bursts, skipsOnlyOne, skipsOneMore, startsAgain, takesThePresent)
}

func TestCatchesTheWrongNumberOfTicks(t *testing.T) { rejects(t, countsSkipped, ticksOnceMore) }

func rejects(t *testing.T, bugs ...bug) {
	t.Helper()
	for _, b := range bugs {
		catch.Rejects(t, string(b), with(metronome{}), with(metronome{bug: b}))
	}
}

func with(m metronome) func(testing.TB) {
	return func(t testing.TB) { metronometest.Check(t, m.run) }
}
