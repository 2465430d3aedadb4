package main

import (
	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/step09-sylar-manager/kit/managerview"
	"example.com/timerlab/step09-sylar-manager/manager"
)

var step = play.Step{
	Title: "Step 09: sylar's timer manager",
	Versions: []play.Version{
		{Key: "asleep", Name: "with no tickle", New: managerview.Queue(false, manager.AddConditionTimer[session])},
		{Key: "sylar", Name: "the manager, with sylar's faults", New: managerview.Sylar[session]()},
		{Key: "real", Name: "the manager", New: managerview.Queue(true, manager.AddConditionTimer[session])},
	},
	Scenes: []trace.Scene{{
		Title: "A timer that can be moved",
		Intro: "T is a 30ms idle timeout. Its owner holds the timer itself, and not an id. " +
			"The driver is the goroutine that sleeps, and runs the timers.",
		Script: `
			use real
			add T 30ms
			run 10ms
			refresh T
			run 10ms
			reset T 50ms from start
			run 10ms
			reset T 50ms
			run 10ms
			cancel T
			reset T 50ms`,
		Takeaway: "It is one timer all along. Each call takes it out of the tree, and all but Cancel put it back.",
	}, {
		Title: "Three inserts at the front",
		Intro: "The driver goes to sleep until Z is due, at 500ms. Before it can wake, A, B and C are added, each earlier than the last.",
		Script: `
			add Z 500ms
			run 1ms
			add A 29ms
			add B 19ms
			add C 9ms
			run 499ms`,
		Takeaway: "A sleeping driver must be told of a new front, but only once: it looks again when it wakes.",
		Picture:  "tickle",
		Drawn:    []string{"1ms add A", "1ms add C", "1ms wake"},
	}, {
		Title: "A timer outlives its object",
		Intro: "H is a session's heartbeat, every 10ms. The session is collected after the first beat.",
		Script: `
			use sylar real
			add H every 10ms weak
			run 15ms
			drop H
			run 15ms`,
		Takeaway: "Skipping the callback is not enough: a recurring timer must also leave the tree.",
	}},
}
