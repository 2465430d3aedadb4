package main

import (
	"errors"
	"strings"
	"time"

	"example.com/timerlab/.kit/background"
	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/step08-eventloop-api/eventloop"
)

// onKernel is the scene again, in Go and in real time. It prints totals, since
// on a busy machine the repeaters' drift can change their order among the one-shots.
func onKernel(p *demo.Printer) error {
	p.Title("The same in real time")
	l, err := eventloop.New()
	if err != nil {
		return err
	}
	begin := time.Now()
	runs := map[string][]string{}
	left := 10
	note := func(label string) {
		runs[label] = append(runs[label], demo.About(time.Since(begin)))
		left--
		if left == 0 {
			l.Quit()
		}
	}
	repeat := func(label string, interval time.Duration, times int) {
		var id eventloop.TimerID
		id = l.RunEvery(interval, func() {
			note(label)
			if len(runs[label]) == times {
				l.Cancel(id)
			}
		})
	}
	l.RunInLoop(func() {
		var v eventloop.TimerID
		l.RunAfter(10*ms, func() { note("A") })
		l.RunAfter(15*ms, func() {
			note("B")
			background.Elsewhere(func() { l.RunAfter(10*ms, func() { note("G") }) })
		})
		l.RunAfter(42*ms, func() {
			note("X")
			l.Cancel(v)
		})
		l.RunAfter(48*ms, func() {
			note("Y")
			l.Cancel(v)
		})
		v = l.RunAfter(45*ms, func() { note("V") })
		repeat("P", 20*ms, 3)
		repeat("Q", 35*ms, 2)
	})
	err = errors.Join(l.Loop(), l.Close())
	for label := range strings.SplitSeq("ABGPQVXY", "") {
		if runs[label] == nil {
			p.Linef("%s never runs", label)
		} else {
			p.Linef("%s runs at %s", label, strings.Join(runs[label], " "))
		}
	}
	return err
}
