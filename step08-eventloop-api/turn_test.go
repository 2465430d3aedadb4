package main

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/timerlab/.kit/background"
	"example.com/timerlab/.kit/playtest"
	"example.com/timerlab/.kit/scenario"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step03-timerfd/poller"
	"example.com/timerlab/step06-cancel-during-callback/cancelqueue"
	"example.com/timerlab/step07-runinloop/eventfd"
	"example.com/timerlab/step07-runinloop/forward"
	"example.com/timerlab/step07-runinloop/loop"
	"example.com/timerlab/step08-eventloop-api/eventloop"
)

func TestThePlayerTakesTheTurnsThatTheLoopTakes(t *testing.T) {
	late := playtest.Play(t, step, "use real\nadd A 10ms\nworker: cancel A\nstall 20ms\nrun 5ms")
	check.Equal(t, "a cancel that waits behind the alarm", []string{"A@20ms"}, late.Run.Callbacks())

	scenes := playtest.Random(t, playtest.Real(step), "cancel NAME", "worker: add NAME TIME", "worker: add NAME 0ms", "worker: cancel NAME",
		"worker: cancel NAME\nstall TIME", "in NAME: worker: cancel NAME\nin NAME: stall TIME", "in NAME run 1: worker: add NAME TIME")
	for _, scene := range append(scenes, late) {
		if moments := scene.Run.Moments; moments[len(moments)-1].Kind == trace.Stop {
			continue
		}
		var played []string
		for _, m := range scene.Run.Moments {
			if m.Kind == trace.Callback {
				name, _, _ := strings.Cut(m.Subject, " ")
				played = append(played, name+"@"+trace.Time(m.At))
			}
		}
		check.Equal(t, "the callbacks of\n"+scene.Script, onTheLoop(t, scene.Script), played)
	}
}

// A rehearsal carries out a scenario with no help from the player. Its loop is
// wired as eventloop.New wires it, but an eventfd stands for the timerfd. So the
// clock is manual, and yet the loop's own poll decides when the alarm is served.
type rehearsal struct {
	loop   *loop.EventLoop
	timers eventloop.Timers
	clock  *clock.Manual
	script *scenario.Script

	rest      []scenario.Command
	end       time.Duration // of the run that is under way
	finished  bool
	ids       map[string]eventloop.TimerID
	callbacks []string
}

// onTheLoop returns a scenario's callbacks, as in "A@10ms".
func onTheLoop(t *testing.T, text string) []string {
	script, err := scenario.Read(strings.NewReader(text))
	check.OK(t, err)
	l, err := loop.New()
	check.OK(t, err)
	descriptor, err := eventfd.New()
	check.OK(t, err)
	c := clock.NewManual()
	a := alarm.NewManual(c)
	queue := cancelqueue.New(c, a)
	r := &rehearsal{
		loop: l, timers: eventloop.NewTimers(c, forward.New(l, queue)), clock: c,
		script: script, rest: script.Commands, ids: map[string]eventloop.TimerID{},
	}
	l.Watch(&poller.Channel{FD: descriptor.FD(), Events: poller.Readable, OnRead: func() error {
		err := errors.Join(descriptor.Drain(), queue.HandleRead())
		if c.Elapsed() > r.end { // a callback has outlasted the run
			l.QueueInLoop(r.lines)
		}
		return err
	}})

	l.QueueInLoop(r.lines)
	for !r.finished {
		when, armed := a.When()
		switch due := when.Sub(clock.Start); {
		case l.Pending() > 0: // the poll will not sleep
		case armed && max(due, c.Elapsed()) <= r.end:
			c.Advance(max(due-c.Elapsed(), 0))
		default:
			c.Advance(r.end - c.Elapsed())
			l.QueueInLoop(r.lines)
		}
		if armed && when <= c.Now() {
			descriptor.Wake()
		}
		l.Quit() // after one turn
		check.OK(t, l.Loop())
	}
	check.OK(t, errors.Join(l.Close(), descriptor.Close()))
	return r.callbacks
}

// lines carries out the commands before the next run, and starts that run.
func (r *rehearsal) lines() {
	i := slices.IndexFunc(r.rest, func(c scenario.Command) bool { return c.Verb == scenario.Run })
	if i < 0 {
		r.finished = true
		return
	}
	for _, c := range r.rest[:i] {
		r.do(c)
	}
	r.end, r.rest = r.clock.Elapsed()+r.rest[i].Time, r.rest[i+1:]
}

func (r *rehearsal) do(c scenario.Command) {
	switch {
	case c.Worker:
		c.Worker = false
		background.Elsewhere(func() { r.do(c) })
	case c.Verb == scenario.Stall:
		r.clock.Advance(c.Time)
	case c.Verb == scenario.Cancel:
		r.timers.Cancel(r.ids[c.Name])
	case c.Every > 0:
		r.ids[c.Name] = r.timers.RunEvery(c.Every, r.callback(c.Name))
	default:
		r.ids[c.Name] = r.timers.RunAfter(c.Time, r.callback(c.Name))
	}
}

func (r *rehearsal) callback(name string) func() {
	runs := 0
	return func() {
		runs++
		r.callbacks = append(r.callbacks, name+"@"+trace.Time(r.clock.Elapsed()))
		for _, c := range r.script.Callbacks {
			if c.In == name && (c.Nth == 0 || c.Nth == runs) {
				r.do(c)
			}
		}
	}
}
