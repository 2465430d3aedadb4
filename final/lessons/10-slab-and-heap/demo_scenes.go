package main

import (
	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/queueview"
	"example.com/timerlab/.kit/setview"
	"example.com/timerlab/.kit/stage"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/step06-cancel-during-callback/cancelqueue"
)

var step = play.Step{
	Title: "Lesson 10: a slab and a heap",
	Versions: []play.Version{
		{Key: "step06", Name: "step 06's queue", New: playStep06, OnRequest: true},
		{Key: "real", Name: "a slab and a heap", New: playHeap},
	},
	Scenes: []trace.Scene{{
		Title: "A slot is used again",
		Intro: "An ID is a slot and a generation, shown as #slot.generation. A is cancelled, and B gets its slot. " +
			"Then somebody who still has A's ID cancels A again.",
		Script: `
			add A 10ms
			cancel A
			add B 20ms
			cancel A
			run 20ms`,
		Takeaway: "The slot finds the node with no search. The generation says whether it is still the same timer.",
		Picture:  "slot",
		Drawn:    []string{"0ms add A", "0ms cancel A", "0ms add B", "0ms cancel A"},
	}, {
		Title: "A cancel in the middle of the heap",
		Intro: "In brackets is each entry's position in the array: the children of [i] are [2i+1] and [2i+2]. " +
			"Watch F rise, and then watch who fills the hole that B leaves.",
		Script: `
			add A 20ms
			add B 30ms
			add C 60ms
			add D 50ms
			add E 40ms
			add F 10ms
			cancel B
			run 10ms`,
		Takeaway: "An entry only has to come before its children, so a change moves entries along one path. " +
			"The heap knows each slot's position, so a cancel searches for nothing.",
		Picture: "heap",
		Drawn:   []string{"0ms add E", "0ms add F", "0ms cancel B"},
	}, {
		Title: "A repeater on a late thread",
		Intro: "R should run at every multiple of 10ms. The thread is busy until 13ms.",
		Script: `
			use step06 real
			add R every 10ms
			stall 13ms
			run 17ms`,
		Takeaway: "Step 06 counts from the time of the run, so R stays late for ever. This queue counts from the deadline.",
	}},
}

func playHeap(p *play.Player) play.Queue {
	h := heap.New()
	v := queueview.New(p, h)
	v.ShowIDs = true
	return v.Play(func() []trace.Box {
		return []trace.Box{trace.Heap("heap", "no child is before its parent", v.Items(h.Snapshot())...), v.Alarm()}
	})
}

func playStep06(*play.Player) play.Queue {
	s := stage.New()
	q := cancelqueue.New(s.Clock, s.Alarm)
	return setview.Play(s, q, func() []trace.Box {
		snap := q.Snapshot()
		canceling := setview.Canceling(s, snap.Calling, snap.Canceling)[1]
		return []trace.Box{s.Timers(snap.Timers), s.Expired(snap.Expired), canceling.IfUsed()}
	})
}
