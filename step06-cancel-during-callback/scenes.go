package main

import (
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step04-sorted-list/kit/stage"
	"example.com/timerlab/step04-sorted-list/trace"
	"example.com/timerlab/step05-set-and-active/kit/setview"
	"example.com/timerlab/step05-set-and-active/timerset"
	"example.com/timerlab/step05-set-and-active/treequeue"
	"example.com/timerlab/step06-cancel-during-callback/cancelqueue"
)

func record() (trace.Recording, error) {
	return trace.Recording{Title: "Step 06: why there is a canceling set", Scenes: []trace.Scene{{
		Title: "A repeater cancels itself",
		Intro: "Cancel looks a timer up in activeTimers. R repeats every 10ms, and cancels itself " +
			"in its first callback. Watch where R is at that moment.",
		Broken: selfCancel(previous("step 05's queue"), "R is not in activeTimers, so Cancel does nothing"),
		Run: selfCancel(withCancelingSet("with a canceling set", false),
			"R is not in activeTimers, but a batch is running: write R down"),
		Takeaway: "A running timer is in neither container, so Cancel has nothing to remove. " +
			"The canceling set carries the request to reset, which would otherwise put the repeater back.",
	}, {
		Title: "A cancels B in the same batch",
		Intro: "A and B are both due at 10ms, so they leave the containers together. A runs first, " +
			"and cancels B.",
		Broken:   sameBatch(withCancelingSet("muduo's queue", false)),
		Run:      sameBatch(withCancelingSet("looking before each run", true)),
		Takeaway: "muduo reads the canceling set only after the batch. It must be read before each callback too.",
	}}}, nil
}

// A player is a queue on a stage.
type player struct {
	*stage.Stage
	queue
}

type queue interface {
	Add(*timer.Timer) error
	Cancel(timerset.ID)
	HandleRead() error
	Len() int
}

func previous(name string) player {
	s := stage.New()
	q := treequeue.New(s.Clock, s.Alarm)
	s.Film(name, func() []trace.Box {
		snap := q.Snapshot()
		return append(setview.Boxes(s, snap.Snapshot), s.Expired(snap.Expired))
	})
	return player{s, q}
}

func withCancelingSet(name string, fixed bool) player {
	s := stage.New()
	q := cancelqueue.New(s.Clock, s.Alarm)
	s.Film(name, func() []trace.Box {
		snap := q.Snapshot()
		return append(setview.Boxes(s, snap.Snapshot), s.Expired(snap.Expired),
			trace.Flag("callingExpiredTimers", "is a batch running?", snap.Calling),
			trace.Set("cancelingTimers", "cancelled while in the batch", stage.IDs(s, snap.Canceling)...))
	})
	if fixed {
		return player{s, q}
	}
	return player{s, q.Muduo}
}

func selfCancel(p player, onCancel string) *trace.Run {
	var r *timer.Timer
	cancelled := false
	r = p.Timer("R", 10*ms, 10*ms, func() {
		if cancelled {
			p.Record(trace.Callback, "R", "R runs again, although it was cancelled").Fault()
			return
		}
		p.Record(trace.Callback, "R", "to be run, R has left both containers for the batch").Picture("self-cancel")
		p.Cancel(timerset.IDOf(r))
		cancelled = true
		p.Record(trace.Cancel, "R", onCancel).Picture("self-cancel")
	})
	stage.Must(p.Add(r))
	p.Record(trace.Add, "R", "R waits in both containers, where Cancel could find it")

	stage.Must(p.Alarm.RunFor(10*ms, p.HandleRead))
	if p.Len() > 0 {
		p.Record(trace.Done, "", "reset knows of no cancel, and puts R back").Fault().Picture("self-cancel")
	} else {
		p.Record(trace.Done, "", "reset finds R in cancelingTimers, and lets it go").Picture("self-cancel")
	}
	stage.Must(p.Alarm.RunFor(10*ms, p.HandleRead))
	return p.Run
}

func sameBatch(p player) *trace.Run {
	var b *timer.Timer
	outcome := "B was in cancelingTimers when its turn came, and was skipped"
	a := p.Timer("A", 10*ms, 0, func() {
		p.Record(trace.Callback, "A", "B is in the batch too, waiting for its turn")
		p.Cancel(timerset.IDOf(b))
		p.Record(trace.Cancel, "B", "B is not in activeTimers, so it is written down").Picture("same-batch")
	})
	b = p.Timer("B", 10*ms, 0, func() {
		p.Record(trace.Callback, "B", "B runs after Cancel has returned").Fault().Picture("same-batch")
		outcome = "only now does reset look at cancelingTimers: too late"
	})
	stage.Must(p.Add(a))
	stage.Must(p.Add(b))
	p.Record(trace.Add, "", "A and B wait")
	stage.Must(p.Alarm.RunFor(10*ms, p.HandleRead))
	p.Record(trace.Done, "", outcome).Picture("same-batch")
	return p.Run
}
