// Package alarmtest checks how a timer queue treats its alarm.
package alarmtest

import (
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
)

// A Queue is the part of step 04's queue that is under test.
type Queue interface {
	Add(*timer.Timer) error
	HandleRead() error
}

// NewQueue makes an empty queue. Call it as often as you like.
type NewQueue func(clock.Clock, alarm.Alarm) Queue
