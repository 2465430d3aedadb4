package play

import (
	"example.com/timerlab/.kit/scenario"
	"example.com/timerlab/.kit/trace"
)

// A Loop runs the functions that other goroutines leave for it, as in step 07.
type Loop interface {
	QueueInLoop(func())
	Pending() int
}

// elsewhere has another goroutine carry out c, and holds the loop still meanwhile.
func (p *Player) elsewhere(c scenario.Command) {
	if !p.queue.Shared {
		p.refuse(c, "this queue has no worker goroutine; those of steps 07, 08 and 12 have")
		return
	}
	done := make(chan struct{})
	p.onWorker = true
	go func() {
		defer close(done)
		p.do(c)
	}()
	<-done
	p.onWorker = false
}

// beforeAlarm lets the worker in at the worst moment. That forces an order of
// events that is rare by chance.
func (p *Player) beforeAlarm() {
	waiting := p.interrupts
	if waiting == nil || p.onWorker {
		return
	}
	p.interrupts = nil
	if p.batch != nil && !p.batch.running() {
		p.skipUpTo(nil)
	}
	p.say("the loop is just about to set the alarm")
	p.record(trace.Pause, "", false)
	p.paused = true
	for _, c := range waiting {
		p.do(c)
	}
	p.paused = false
}

// call makes a call that concerns t, and records it. If the call only leaves a
// functor for the loop, it also arranges to record that functor's run.
func (p *Player) call(kind trace.Kind, t *timer, f func()) {
	l := p.queue.Loop
	if l == nil || !p.onWorker {
		f()
		p.describe(kind, t, kind, t.Label)
		return
	}
	pending := l.Pending()
	f()
	if l.Pending() == pending {
		p.describe(kind, t, kind, t.Label)
		return
	}
	event := string(kind) + " " + t.Label
	p.pending = append(p.pending, event)
	l.QueueInLoop(func() {
		if !p.stopped {
			p.describe(kind, t, trace.Functor, event)
		}
	})
	p.say("the worker only leaves a function for the loop to run")
	p.record(kind, t.Label, false)
}

const pendingName = "pendingFunctors"

// pendingBox shows the loop's list, without the player's own functors.
func (p *Player) pendingBox() trace.Box {
	return trace.List(pendingName, "functions left for the loop to run", trace.Labels(p.pending...)...)
}
