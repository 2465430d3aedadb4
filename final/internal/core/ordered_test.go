package core

import (
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestLevelForGoesByTheDistanceFromTheCursor(t *testing.T) {
	w := wheel{cursor: 123_456_789}
	for level := range uint8(levels) {
		least := uint64(near) << (level * levelShift)
		check.Equal(t, "levelFor, at the least distance of a level", level, w.levelFor(w.cursor+least))
		if level > 0 {
			check.Equal(t, "levelFor, 1ns nearer than that", level-1, w.levelFor(w.cursor+least-1))
		}
	}
}

func TestATimerStaysInItsBlockUnlessItMovesAheadOfIt(t *testing.T) {
	var q Queue
	q.RunExpired(Origin())
	when := Origin().Add(time.Minute)
	id := q.Add(when, 0, func() {})
	n := q.active.find(id)
	check.Equal(t, "after update of a new timer, its place", inWheel, n.place)
	pos := n.pos
	stays := func() bool { return n.place == inWheel && n.pos == pos }
	q.ResetAt(id, when.Add(time.Hour))
	check.Equal(t, "update leaves a timer that is put off", true, stays())
	q.ResetAt(id, when)
	check.Equal(t, "update leaves a timer that is exactly at its block's earliest", true, stays())
	q.Cancel(id)
	check.Equal(t, "remove leaves a timer in the wheel", true, stays())

	id = q.Add(Origin().Add(time.Microsecond), 0, func() {})
	check.Equal(t, "after update of a timer that is now near, its place", inHeap, n.place)
	q.Cancel(id)
	check.Equal(t, "remove takes a timer out of the heap, to nowhere", true, n.place == nowhere && len(q.ordered.heap.entries) == 0)
	n.place = inLane
	q.ordered.remove(n)
	check.Equal(t, "after remove of a timer in the lane, its place", nowhere, n.place)
}

// sharesABlock reports whether a timer due in a second shares its block with one due in an hour.
func sharesABlock(q *Queue, add func(time.Duration) ID, order []time.Duration) bool {
	first, second := q.active.find(add(order[0])), q.active.find(add(order[1]))
	return first.place != inWheel || second.place != inWheel || blockNumber(first.pos) == blockNumber(second.pos)
}

func TestTimersAreFiledByTheirRealDistanceBeforeAnyPass(t *testing.T) {
	const year = 365 * 24 * time.Hour
	for _, age := range []time.Duration{-27 * year, 0, year} {
		for _, order := range [][]time.Duration{{time.Second, time.Hour}, {time.Hour, time.Second}} {
			now := Origin().Add(age)
			var q Queue
			l := &simulatedLoop{now: now}
			l.Init(Config{Clock: func() Time { return l.now }, Wakeup: func() {}})
			got := []bool{
				sharesABlock(&q, func(d time.Duration) ID { return q.Add(now.Add(d), 0, func() {}) }, order),
				sharesABlock(&l.queue, func(d time.Duration) ID { return l.RunAfter(d, func() {}) }, order),
			}
			for _, add := range []func(time.Duration) ID{
				func(d time.Duration) ID { return l.RunAt(l.now.Add(d), func() {}) },
				func(d time.Duration) ID { return l.RunAfter(d, func() {}) },
			} {
				l.drain()
				l.now = l.now.Add(year)
				got = append(got, sharesABlock(&l.queue, add, order))
			}
			check.Equal(t, "on a new Queue, a new Scheduler, and twice after a year's sleep", make([]bool, 4), got)
		}
	}
}

func TestACrowdThatIsMovedNearBetweenTwoPassesIsNotSortedUntilItIsDue(t *testing.T) {
	const timers = 2 * manyArmings
	var q Queue
	q.RunExpired(Origin())
	moveNear := func(d time.Duration) { q.ResetAt(q.Add(Origin().Add(time.Hour), 0, func() {}), Origin().Add(d)) }
	for i := range time.Duration(timers) {
		moveNear(timers - i)
	}
	check.Equal(t, "timers in the heap, at two armings each", manyArmings/2, q.ordered.heap.len())
	check.Equal(t, "timers that ran", timers, q.RunExpired(Origin().Add(timers)))
	moveNear(timers + 1)
	check.Equal(t, "timers in the heap, after a pass", 1, q.ordered.heap.len())
}
