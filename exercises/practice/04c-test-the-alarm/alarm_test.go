package alarmtest_test

import (
	"testing"

	"example.com/timerlab/exercises/internal/catch"
	alarmtest "example.com/timerlab/exercises/practice/04c-test-the-alarm"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step04-sorted-list/listqueue"
)

//timerlab:core
func TestAcceptsTheRightQueue(t *testing.T) {
	catch.Accepts(t, with(queue{}))
	catch.Accepts(t, func(t testing.TB) {
		alarmtest.Check(t, func(c clock.Clock, a alarm.Alarm) alarmtest.Queue { return listqueue.New(c, a) })
	})
}

func TestAcceptsOtherDesigns(t *testing.T) {
	for _, d := range []design{armsAsItGoes, parksTheAlarm, newestFirst} {
		catch.AcceptsDesign(t, string(d), with(queue{design: d}))
	}
}

func TestCatchesAnAlarmThatIsNotMoved(t *testing.T) {
	rejects(t, armsOnlyWhenEmpty, movesToTheOldDeadline, movesTooFar)
}

//timerlab:core
func TestCatchesANeedlessReset(t *testing.T) { rejects(t, resetsOnATie, resetsOnALaterOne) }

func TestCatchesAWrongAlarmAfterABatch(t *testing.T) {
	rejects(t, rearmsOnlyForRepeaters, rearmsForTheLast, rearmsEarly)
}

func TestCatchesAnAlarmThatMissesARepeater(t *testing.T) { rejects(t, rearmsTooSoon, repeatsEarly) }

func rejects(t *testing.T, bugs ...bug) {
	t.Helper()
	for _, b := range bugs {
		catch.Rejects(t, string(b), with(queue{}), with(queue{bug: b}))
	}
}

// with runs the learner's test on copies of kind.
func with(kind queue) func(testing.TB) {
	return func(t testing.TB) {
		alarmtest.Check(t, func(c clock.Clock, a alarm.Alarm) alarmtest.Queue {
			q := kind
			q.clock, q.alarm = c, a
			return &q
		})
	}
}
