package testcancel_test

import (
	"testing"

	"example.com/timerlab/exercises/internal/catch"
	testcancel "example.com/timerlab/exercises/practice/05b-test-cancel"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step05-set-and-active/treequeue"
)

//timerlab:core
func TestAcceptsRightQueues(t *testing.T) {
	catch.Accepts(t, with(queue{}.empty))
	catch.Accepts(t, with(func(c clock.Clock, a alarm.Alarm) testcancel.Queue { return treequeue.New(c, a) }))
	catch.AcceptsDesign(t, string(movesTheAlarm), with(queue{design: movesTheAlarm}.empty))
}

func TestAcceptsOtherDesigns(t *testing.T) {
	catch.AcceptsDesign(t, string(parksTheAlarm), with(queue{design: parksTheAlarm}.empty))
	catch.AcceptsDesign(t, "only marks a cancelled timer, and still sets the alarm for it", with(newMarkingQueue))
}

func TestCatchesTheWrongTimerOfATie(t *testing.T) {
	rejects(t, takesTheFirst, takesTheLast, takesThemAll)
}
func TestCatchesARepeaterThatGoesOn(t *testing.T) { rejects(t, keepsTheFirstKey, repeatsUncounted) }
func TestCatchesOthersNotOnTime(t *testing.T) {
	rejects(t, stallsOnAnEmptyBatch, nextIsEarly, nextIsLate)
}
func TestCatchesALenThatLags(t *testing.T)         { rejects(t, countsTheCancelled, spentStaysActive) }
func TestCatchesAHarmfulZeroID(t *testing.T)       { rejects(t, zeroSilences, zeroCounts) }
func TestCatchesAHarmfulSpentID(t *testing.T)      { rejects(t, spentSilences, spentCounts) }
func TestCatchesAHarmfulSecondCancel(t *testing.T) { rejects(t, secondSilences, secondCounts) }

func rejects(t *testing.T, bugs ...bug) {
	t.Helper()
	for _, b := range bugs {
		catch.Rejects(t, string(b), with(queue{}.empty), with(queue{bug: b}.empty))
	}
}

func with(newQueue testcancel.NewQueue) func(testing.TB) {
	return func(t testing.TB) { testcancel.Check(t, newQueue) }
}
