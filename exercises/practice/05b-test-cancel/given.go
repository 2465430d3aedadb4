// Package testcancel checks how a timer queue cancels.
package testcancel

import (
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step05-set-and-active/timerset"
)

// A Queue is the part of step 05's queue that is under test.
type Queue interface {
	Add(*timer.Timer) error
	Cancel(timerset.ID)
	HandleRead() error
	Len() int
}

// NewQueue makes an empty queue. Call it as often as you like.
type NewQueue func(clock.Clock, alarm.Alarm) Queue
