package echo

import (
	"time"

	"example.com/timerlab/step03-timerfd/poller"
	"example.com/timerlab/step08-eventloop-api/eventloop"
)

// A Loop is what the server needs of an event loop. An *eventloop.EventLoop is one,
// and documents the methods. Lesson 12 moves the server onto another.
type Loop interface {
	RunAfter(delay time.Duration, callback func()) eventloop.TimerID
	Cancel(id eventloop.TimerID)
	QueueInLoop(f func())
	Watch(ch *poller.Channel)
	Poller() *poller.Poller
	Fail(err error)
}
