package play

import (
	"slices"
	"time"

	"example.com/timerlab/.kit/scenario"
)

// A real loop's turn is: poll, serve the alarm if it rings, take the pending
// functors, and run them. The player has no descriptor, so it does its own part
// in functors, and keeps that order by when it queues them:
//
//	real:    lines | alarm, functors so far | alarm, functors so far | ...
//	player:  resume  turn   functors so far   turn   functors so far   ...
//
// resume queues the first turn before its lines can queue anything. Each turn
// queues the next as it ends, which is when a real loop takes its list.

// drive calls start on the queue's thread, and waits for the script to finish.
func (p *Player) drive(start func()) {
	p.later(start)
	for p.next != nil {
		f := p.next
		p.next = nil
		f()
	}
	select {
	case <-p.finished:
	case <-time.After(20 * time.Second):
		panic("the loop has not run a queued functor: was it woken?")
	}
}

// later has f called once the thread has done all that it has been given so far.
func (p *Player) later(f func()) {
	if l := p.queue.Loop; l != nil {
		l.QueueInLoop(f)
	} else {
		p.next = f
	}
}

// finish ends the recording. Functors that are still pending are no part of it.
func (p *Player) finish() {
	p.stopped = true
	close(p.finished)
}

// resume carries out the lines that come before the next run.
func (p *Player) resume(lines []scenario.Command) {
	if i := slices.IndexFunc(lines, func(c scenario.Command) bool { return c.Verb == scenario.Run }); i < 0 {
		p.later(p.finish)
	} else {
		run := lines[i]
		rest := lines[i+1:]
		p.later(func() { p.turn(run, p.now+run.Time, rest) })
		lines = lines[:i]
	}
	for _, c := range lines {
		p.do(c)
	}
}

// turn plays the kernel's part in a run that lasts until end: it lets time pass,
// and wakes the queue. Once the run is over, it goes on to the rest of the script.
func (p *Player) turn(run scenario.Command, end time.Duration, rest []scenario.Command) {
	if p.stopped {
		p.finish()
		return
	}
	p.announce(run)
	switch next, set := p.queue.Next(); {
	case len(p.pending) > 0: // the poll does not sleep
		if set && next <= p.now {
			p.wake(run)
		}
	case set && max(next, p.now) <= end:
		p.sleepUntil(next)
		p.wake(run)
	default:
		p.sleepUntil(end)
		p.resume(rest)
		return
	}
	p.pending = nil
	p.later(func() { p.turn(run, end, rest) })
}

func (p *Player) sleepUntil(when time.Duration) {
	if when > p.now {
		p.queue.Advance(when - p.now)
		p.now = when
		p.idleUntil = when
	}
}
