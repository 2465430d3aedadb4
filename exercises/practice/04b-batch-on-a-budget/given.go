// Package budget is a timer queue that runs only so many callbacks at a time.
package budget

import (
	"slices"
	"sort"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
)

// A Queue holds timers until they are due. Only one goroutine may use it.
type Queue struct {
	clock   clock.Clock
	alarm   alarm.Alarm
	budget  int // the most callbacks in one batch; positive
	waiting line
}

// New returns an empty queue. The caller must call HandleRead whenever a rings.
func New(c clock.Clock, a alarm.Alarm, budget int) *Queue {
	return &Queue{clock: c, alarm: a, budget: budget}
}

// Add takes charge of t. A callback may call it.
func (q *Queue) Add(t *timer.Timer) error {
	q.waiting.insert(t)
	if q.waiting.first() == t {
		return q.alarm.Reset(t.Expiration())
	}
	return nil
}

// A line is timers in the order of their deadlines.
type line struct{ timers []*timer.Timer }

// insert puts t behind every timer that is due no later.
func (l *line) insert(t *timer.Timer) {
	i := sort.Search(len(l.timers), func(i int) bool { return l.timers[i].Expiration() > t.Expiration() })
	l.timers = slices.Insert(l.timers, i, t)
}

// first returns the earliest timer, or nil if there is none.
func (l *line) first() *timer.Timer {
	if len(l.timers) == 0 {
		return nil
	}
	return l.timers[0]
}

// dropFirst takes the earliest timer out. There must be one.
func (l *line) dropFirst() { l.timers = slices.Delete(l.timers, 0, 1) }
