// Package debounce turns a burst of events into one call.
package debounce

import (
	"time"

	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step05-set-and-active/timerset"
)

// A TimerID names a timer for Cancel. The zero TimerID names none.
type TimerID = timerset.ID

// Timers is the timer half of step 08's EventLoop. The tests supply one that
// runs on any system.
type Timers interface {
	RunAt(when timestamp.Timestamp, callback func()) TimerID
	RunAfter(delay time.Duration, callback func()) TimerID
	RunEvery(interval time.Duration, callback func()) TimerID
	Cancel(TimerID)
}
