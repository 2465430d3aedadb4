package core

import (
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/kit/check"
)

// stepsInARow returns how many Steps the driver takes before it may pause.
func (l *simulatedLoop) stepsInARow() int {
	l.Plan()
	steps := 1
	for l.Step(l.now) {
		steps++
	}
	return steps
}

// addCrowd adds timers that are due, and take a millisecond for each Budget.
func (l *simulatedLoop) addCrowd() {
	for range 50 * Budget {
		l.RunAfter(0, func() { l.now = l.now.Add(time.Millisecond / Budget) })
	}
}

// Guarantee 7.
func TestABacklogIsOwedWhatItsPausesHaveCost(t *testing.T) {
	l := newSimulatedLoop(false)
	l.addCrowd()
	for _, c := range []struct {
		what        string
		pause       func()
		least, most int
	}{
		{"at first", func() {}, 1, 1},
		{"after a free pause", func() {}, 1, 1},
		{"after one that set three budgets of timers", func() {
			for range 3 * Budget {
				l.RunAfter(time.Hour, func() {})
			}
		}, 6, 6},
		{"after a day with no driver", func() {
			l.now = l.now.Add(24 * time.Hour)
			l.Attend()
		}, 1, 1},
		{"after one of 3 ms", func() { l.now = l.now.Add(3 * time.Millisecond) }, 4, 5},
		{"after another", func() { l.now = l.now.Add(3 * time.Millisecond) }, 7, 9},
		{"in the next crowd", func() {
			l.drain()
			l.addCrowd()
			l.stepsInARow()
		}, 1, 1},
	} {
		c.pause()
		steps := l.stepsInARow()
		check.Equal(t, "Steps in a row "+c.what, min(max(steps, c.least), c.most), steps)
	}
}
