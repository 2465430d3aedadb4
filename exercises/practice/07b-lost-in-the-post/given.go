// Package tickets lets any goroutine use a timer queue that belongs to a loop.
package tickets

import (
	"time"

	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step05-set-and-active/timerset"
)

// A Loop is the part of step 07's loop that a forwarder needs.
type Loop interface {
	RunInLoop(func())
	QueueInLoop(func())
	Fail(error)
}

// A Queue is the part of step 06's queue that a forwarder needs.
type Queue interface {
	Add(*timer.Timer) error
	Cancel(timerset.ID)
}

// A Request describes a timer. It repeats if Interval is positive.
type Request struct {
	When     timestamp.Timestamp
	Interval time.Duration
	Callback func(*Ticket)
}
