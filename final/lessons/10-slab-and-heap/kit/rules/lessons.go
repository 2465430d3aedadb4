package rules

import (
	"time"

	"example.com/timerlab/final/lessons/10-slab-and-heap/queue"
	"example.com/timerlab/step01-timestamp/timestamp"
)

// Driven is lesson 10's queue, on any Order, or lesson 12's scheduler.
type Driven interface {
	Timers[queue.ID, timestamp.Timestamp]
	RunExpired() int
	Next() timestamp.Timestamp
}

// A Lesson is a Subject with the lessons' types.
type Lesson = Subject[queue.ID, timestamp.Timestamp]

// Of makes a Subject of q, which must be empty and on clock.System.
func Of(q Driven) Lesson {
	return Lesson{
		Timers: q,
		Now:    timestamp.Now,
		Pass:   func() { q.RunExpired() },
		Sleep: func() (time.Duration, bool) {
			next := q.Next()
			return max(next.Sub(timestamp.Now()), 0), next != timestamp.Never
		},
	}
}
