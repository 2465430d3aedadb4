package calltest_test

import (
	"testing"

	"example.com/timerlab/exercises/internal/catch"
	calltest "example.com/timerlab/exercises/practice/08b-test-the-four-calls"
	"example.com/timerlab/exercises/practice/internal/handloop"
	"example.com/timerlab/step01-timestamp/clock"
)

//timerlab:core
func TestAcceptsTheRightLoop(t *testing.T) { catch.Accepts(t, with(none)) }

func TestAcceptsOtherDesigns(t *testing.T) {
	for _, d := range []design{countsDown, newestFirst, keepsTheBeat, panicsWithAnError} {
		catch.AcceptsDesign(t, string(d), func(t testing.TB) {
			calltest.Check(t, func() calltest.Loop { return &listLoop{design: d, clock: clock.NewManual()} })
		})
	}
}

func TestCatchesACallbackInsideTheCall(t *testing.T) { rejects(t, runsInline) }
func TestCatchesALostOverdueTimer(t *testing.T)      { rejects(t, dropsThePast, putsOffThePast) }
func TestCatchesADelayThatStartsLate(t *testing.T)   { rejects(t, countsFromArrival) }
func TestCatchesAWrongFirstRun(t *testing.T)         { rejects(t, startsAtOnce, startsEarly, startsLate) }
func TestCatchesAQuietOneShot(t *testing.T)          { rejects(t, acceptsZero, acceptsNegative) }
func TestCatchesAZeroIDThatCancels(t *testing.T)     { rejects(t, countsFromZero, zeroIsTheNewest) }

func rejects(t *testing.T, bugs ...bug) {
	t.Helper()
	for _, b := range bugs {
		catch.Rejects(t, string(b), with(none), with(b))
	}
}

func with(b bug) func(testing.TB) {
	return func(t testing.TB) {
		calltest.Check(t, func() calltest.Loop { return &loop{Loop: handloop.New(t), bug: b} })
	}
}
