package cancelqueue

import (
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step05-set-and-active/timerset"
)

// Queue is Muduo with one more check, and so one simple promise: once Cancel
// has returned, that timer's callback does not start again.
type Queue struct {
	*Muduo
}

// New returns an empty queue. The caller must call HandleRead whenever a rings.
func New(c clock.Clock, a alarm.Alarm) *Queue {
	return &Queue{NewMuduo(c, a)}
}

// HandleRead serves a ringing alarm. It runs each timer in the batch unless, by
// the time its turn comes, it is in cancelingTimers.
func (q *Queue) HandleRead() error {
	return q.handleRead(func(t *timer.Timer) {
		if !q.cancelingTimers[timerset.IDOf(t)] {
			t.Run()
		}
	})
}
