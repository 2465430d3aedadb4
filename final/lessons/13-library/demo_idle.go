package main

import (
	"fmt"
	"time"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/final/timer"
)

// idleSet follows three members of one set, on a manual clock.
func idleSet(p *demo.Printer) error {
	p.Title("An IdleSet")
	c := timer.NewManualClock()
	m := timer.NewManager(timer.WithClock(c))
	start := c.Now()
	say := func(what string) { p.Linef("%5.1fs  %-24s timers: %d", c.Now().Sub(start).Seconds(), what, m.Len()) }
	runUntil := func(t time.Duration) { c.AdvanceAndRun(start.Add(t).Sub(c.Now()), m) }

	set := timer.NewIdleSet(m, 64*time.Second, func(name string) { say(name + " is idle") })
	members := map[string]*timer.Idle[string]{"A": set.Add("A"), "B": set.Add("B"), "C": set.Add("C")}
	touch := func(name string) { say(fmt.Sprintf("%s.Touch returns %v", name, members[name].Touch())) }

	say("A, B and C join")
	runUntil(40_100 * time.Millisecond)
	touch("C")
	runUntil(40_900 * time.Millisecond)
	touch("B")
	runUntil(120 * time.Second)
	touch("A")
	return nil
}
