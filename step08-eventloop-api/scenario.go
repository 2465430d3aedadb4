//go:build linux

package main

import (
	"errors"
	"maps"
	"slices"
	"time"

	"example.com/timerlab/step01-timestamp/kit/demo"
	"example.com/timerlab/step04-sorted-list/kit/stage"
	"example.com/timerlab/step04-sorted-list/trace"
	"example.com/timerlab/step07-runinloop/kit/background"
	"example.com/timerlab/step07-runinloop/kit/loopview"
	"example.com/timerlab/step08-eventloop-api/eventloop"
	"example.com/timerlab/step08-eventloop-api/kit/manualloop"
)

// A witness is told what the scenario does, by one goroutine at a time.
type witness struct {
	added func(id eventloop.TimerID, label string)
	ran   func(label, caption string) // at the end of each callback
	done  func()
}

// scenario sets up a little of everything. It is called on the loop.
func scenario(l *eventloop.EventLoop, w witness) {
	running := 0 // the timers whose last callback is still to come
	finish := func() {
		if running--; running == 0 {
			w.done()
		}
	}
	once := func(label, caption string, work func()) func() {
		running++
		return func() {
			work()
			w.ran(label, caption)
			finish()
		}
	}
	repeat := func(label string, interval time.Duration, times int) {
		running++
		var id eventloop.TimerID
		id = l.RunEvery(interval, func() {
			if times--; times > 0 {
				w.ran(label, "a repeater runs")
				return
			}
			l.Cancel(id)
			w.ran(label, "it runs for the last time, and cancels itself")
			finish()
		})
		w.added(id, label)
	}

	w.added(l.RunAfter(10*ms, once("A", "a one-shot runs", func() {})), "A")
	w.added(l.RunAfter(15*ms, once("B", "meanwhile another goroutine calls RunAfter(10ms) for G", func() {
		callback := once("G", "G runs on the loop, like any other timer", func() {})
		background.Elsewhere(func() { w.added(l.RunAfter(10*ms, callback), "G") })
	})), "B")
	var victim eventloop.TimerID
	w.added(l.RunAfter(42*ms, once("X", "X cancels V before it is due", func() { l.Cancel(victim) })), "X")
	w.added(l.RunAfter(48*ms, once("Y", "Y cancels V again: the spent id matches nothing", func() { l.Cancel(victim) })), "Y")
	victim = l.RunAfter(45*ms, func() { w.ran("V", "V runs, although it was cancelled") })
	w.added(victim, "V")
	repeat("P", 20*ms, 3)
	repeat("Q", 35*ms, 2)
}

func record() (trace.Recording, error) {
	l, err := manualloop.Start()
	if err != nil {
		return trace.Recording{}, err
	}
	s := stage.On(l.Clock, l.Alarm)
	s.Film("the event loop", func() []trace.Box {
		snap := l.Queue.Snapshot()
		return []trace.Box{
			loopview.Pending(l.EventLoop, []string{"add G"}), s.Timers(snap.Timers), s.Expired(snap.Expired),
			trace.Set("cancelingTimers", "cancels that found no waiting timer", stage.IDs(s, snap.Canceling)...),
		}
	})
	l.Do(func() {
		scenario(l.API, witness{
			added: func(id eventloop.TimerID, label string) { s.Name(int64(id), label) },
			ran: func(label, caption string) {
				if m := s.Record(trace.Callback, label, caption); slices.Contains([]string{"B", "X", "Y"}, label) {
					m.Picture("scenario")
				}
			},
			done: func() {},
		})
		s.Record(trace.Add, "", "five calls of RunAfter, and two of RunEvery")
	})
	for range 80 { // in short turns, so that pending functors run in between
		err = errors.Join(err, l.RunFor(ms))
	}
	l.Do(func() { s.Record(trace.Done, "", "nothing is left, and V never ran") })
	return trace.Recording{Title: "Step 08: the event loop's calls", Scenes: []trace.Scene{{
		Title: "A little of everything",
		Intro: "A and B run once. P repeats every 20ms and Q every 35ms. V is due at 45ms; " +
			"X cancels it at 42ms, and Y again at 48ms. G comes from another goroutine.",
		Run:      s.Run,
		Takeaway: "The caller used delays and ids, and nothing else. Every callback ran on the loop.",
	}}}, errors.Join(err, l.Close())
}

// onKernel prints totals, since on a busy machine the repeaters' drift can
// change their order among the one-shots.
func onKernel(p *demo.Printer) error {
	p.Title("The same on the real kernel")
	l, err := eventloop.New()
	if err != nil {
		return err
	}
	begin := time.Now()
	runs := map[string][]time.Duration{}
	l.RunInLoop(func() {
		scenario(l, witness{
			added: func(_ eventloop.TimerID, label string) { runs[label] = nil },
			ran:   func(label, _ string) { runs[label] = append(runs[label], time.Since(begin)) },
			done:  l.Quit,
		})
	})
	err = errors.Join(l.Loop(), l.Close())
	for _, label := range slices.Sorted(maps.Keys(runs)) {
		line := " never runs"
		if len(runs[label]) > 0 {
			line = " runs at"
		}
		for _, at := range runs[label] {
			line += " " + demo.About(at)
		}
		p.Linef("%s%s", label, line)
	}
	return err
}
