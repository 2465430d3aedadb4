package main

import (
	"example.com/timerlab/.kit/background"
	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/setview"
	"example.com/timerlab/.kit/stage"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step05-set-and-active/timerset"
	"example.com/timerlab/step06-cancel-during-callback/cancelqueue"
	"example.com/timerlab/step07-runinloop/forward"
)

var step = play.Step{
	Title: "Step 07: run it in the loop",
	Versions: []play.Version{
		{Key: "direct", Name: "calling the queue directly", New: direct.queue},
		{Key: "muduo", Name: "muduo's forwarding and queue", New: likeMuduo.queue},
		{Key: "real", Name: "through the loop, with an in-flight set", New: forwarded.queue},
	},
	Scenes: []trace.Scene{{
		Title: "Two goroutines, one queue",
		Intro: "The loop is the goroutine that waits for the alarm and runs the timers. " +
			"It adds A, due at 50ms. Just before it sets the alarm, a worker goroutine adds B, due at 10ms.",
		Script: `
			interrupt: add B 10ms
			add A 50ms
			run 50ms`,
		Takeaway: "An add is several steps. If only the loop takes them, nobody can come in between.",
		Picture:  "race",
		Drawn:    []string{"0ms add B", "0ms add A", "0ms run add B"},
	}, {
		Title: "A cancel overtakes its add",
		Intro: "A worker adds A, and passes the id to the loop, which is busy. The loop cancels A before it has got to the add.",
		Script: `
			use muduo real
			worker: add A 10ms
			cancel A
			run 10ms`,
		Takeaway: "An id exists before its timer reaches the queue, so a cancel must be able to find it on the way.",
	}},
}

// A route is the way by which adds and cancels reach the queue.
type route string

const (
	direct    route = "direct"    // on the caller's goroutine, as in step 06
	likeMuduo route = "muduo"     // through RunInLoop and no more, to step 06's Muduo
	forwarded route = "forwarded" // through package forward
)

// queue puts step 06's queue behind a real loop.
func (r route) queue(*play.Player) play.Queue {
	l, err := background.New()
	stage.Must(err)
	s := stage.New()
	a := &interruptible{Alarm: s.Alarm}
	queue := cancelqueue.New(s.Clock, a)
	forwarder := forward.New(l.EventLoop, queue)

	add := func(t *timer.Timer) (cancel func()) {
		id := timerset.IDOf(t)
		send := l.RunInLoop
		switch r {
		case forwarded:
			forwarder.AddTimer(t)
			return func() { forwarder.Cancel(id) }
		case direct:
			send = func(f func()) { f() }
		}
		send(func() { stage.Must(queue.Add(t)) })
		return func() { send(func() { queue.Cancel(id) }) }
	}
	handleRead := queue.HandleRead
	if r == likeMuduo {
		handleRead = queue.Muduo.HandleRead
	}
	q := s.Queue(add, handleRead, func() (boxes []trace.Box) {
		if r == forwarded {
			boxes = append(boxes, setview.InFlight(s, forwarder.InFlight()))
		}
		snap := queue.Snapshot()
		canceling := setview.Canceling(s, snap.Calling, snap.Canceling)[1]
		return append(boxes, s.Timers(snap.Timers), s.Expired(snap.Expired), canceling.IfUsed())
	})
	q.Shared = true
	q.Loop = l
	q.Close = l.Close
	q.BeforeAlarm = func(hook func()) { a.before = hook }
	return q
}

// interruptible is an alarm that lets something happen just before each Reset.
type interruptible struct {
	alarm.Alarm
	before func()
}

func (a *interruptible) Reset(when timestamp.Timestamp) error {
	a.before()
	return a.Alarm.Reset(when)
}
