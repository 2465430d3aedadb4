package play

import (
	"slices"
	"time"

	"example.com/timerlab/.kit/scenario"
	"example.com/timerlab/.kit/trace"
)

// A Loop runs the functions that other goroutines leave for it, as in step 07.
type Loop interface {
	QueueInLoop(func())
	Pending() int
}

// turn calls f, on the loop if there is one. It returns once the loop has also
// run all that was left for it meanwhile.
func (p *Player) turn(f func()) {
	l := p.queue.Loop
	if l == nil {
		f()
		return
	}
	done := make(chan struct{})
	var finish func()
	finish = func() {
		if l.Pending() > 0 {
			l.QueueInLoop(finish)
		} else {
			close(done)
		}
	}
	l.QueueInLoop(func() {
		f()
		finish()
	})
	select {
	case <-done:
	case <-time.After(20 * time.Second):
		panic("the loop has not run a queued functor: was it woken?")
	}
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
	p.Say("the loop is just about to set the alarm")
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
	l, before := p.queue.Loop, p.look()
	if l == nil || !p.onWorker {
		f()
		p.describe(kind, t, before, kind, t.Label)
		return
	}
	pending := l.Pending()
	if f(); l.Pending() == pending {
		p.describe(kind, t, before, kind, t.Label)
		return
	}
	event := string(kind) + " " + t.Label
	p.sent = append(p.sent, event, "")
	l.QueueInLoop(func() { p.describe(kind, t, p.last, trace.Functor, event) })
	p.Say("the worker only leaves a function for the loop to run")
	p.record(kind, t.Label, false)
}

// pendingBox shows the loop's list. A func has no name to show, but the pending
// ones are the last that were sent.
func (p *Player) pendingBox() trace.Box {
	pending := slices.Clone(p.sent[max(len(p.sent)-p.queue.Loop.Pending(), 0):])
	pending = slices.DeleteFunc(pending, func(name string) bool { return name == "" })
	return trace.List("pendingFunctors", "functions left for the loop to run", trace.Labels(pending...)...)
}
