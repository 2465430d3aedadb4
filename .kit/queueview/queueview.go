// Package queueview fits lesson 10's queue to package play, with any order in
// it, and with or without lesson 12's lock around it.
package queueview

import (
	"fmt"
	"slices"
	"time"

	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/final/lessons/10-slab-and-heap/queue"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
)

// Calls are what a scenario's lines call: the queue, or something around it.
type Calls interface {
	RunAfter(time.Duration, func()) queue.ID
	RunEvery(time.Duration, func()) queue.ID
	Cancel(queue.ID) bool
	Refresh(queue.ID) bool
	Reset(queue.ID, time.Duration) bool
	ResetAt(queue.ID, timestamp.Timestamp) bool
}

// A View holds one run, whose clock starts at clock.Start.
type View struct {
	Clock *clock.Manual
	Queue *queue.Queue
	Calls Calls // Queue, unless it is changed
	// ShowIDs puts #slot.generation beside each timer of the slab.
	ShowIDs bool

	player *play.Player
	labels map[int]string // by slot: its latest timer
}

// New returns a view of a new queue, which keeps its timers in order.
func New(p *play.Player, order queue.Order) *View {
	c := clock.NewManual()
	q := queue.New(c, order)
	return &View{Clock: c, Queue: q, Calls: q, player: p, labels: map[int]string{}}
}

// Play describes the queue, with a driver that always wakes when Next says. The
// slab and the held timers are shown before the boxes.
func (v *View) Play(boxes func() []trace.Box) play.Queue {
	return play.Queue{
		Add:     v.add,
		Advance: v.Clock.Advance,
		Next:    func() (time.Duration, bool) { return IntoRun(v.Queue.Next()) },
		Wake:    func() { v.Queue.RunExpired() },
		Boxes:   func() []trace.Box { return append(v.timers(), boxes()...) },
		Pass:    "the pass",
	}
}

// IntoRun returns how far into the run a time is, or false for timestamp.Never.
func IntoRun(when timestamp.Timestamp) (time.Duration, bool) {
	if when == timestamp.Never {
		return 0, false
	}
	return when.Sub(clock.Start), true
}

func (v *View) add(spec play.Timer) (play.Handle, error) {
	var id queue.ID
	if spec.Every == 0 {
		id = v.Calls.RunAfter(spec.Delay, spec.Callback)
	} else {
		id = v.Calls.RunEvery(spec.Every, spec.Callback)
		if spec.Delay != spec.Every {
			v.Calls.ResetAt(id, v.Clock.Now().Add(spec.Delay))
		}
	}
	v.labels[id.Slot] = spec.Label
	return play.Handle{
		Cancel:  func() { v.say("Cancel", v.Calls.Cancel(id)) },
		Refresh: func() { v.say("Refresh", v.Calls.Refresh(id)) },
		Reset:   func(period time.Duration, fromNow bool) { v.reset(id, period, fromNow) },
	}, nil
}

// reset makes "from start" out of two calls, as the queue has none for it.
func (v *View) reset(id queue.ID, period time.Duration, fromNow bool) {
	old := v.Queue.Snapshot().Slots[id.Slot]
	moved := v.Calls.Reset(id, period)
	v.say("Reset", moved)
	if moved && !fromNow {
		v.say("ResetAt", v.Calls.ResetAt(id, old.When.Add(period-old.Delay)))
	}
}

func (v *View) say(call string, result bool) { v.player.Say("%s returns %t", call, result) }

// timers returns the queue's own boxes. A deadline in the slab is only text: a
// timer that is there and nowhere else is lost, and the player should say so.
func (v *View) timers() []trace.Box {
	snap := v.Queue.Snapshot()
	var used, free, held []trace.Item
	for _, slot := range snap.Slots {
		if !slot.InUse {
			continue
		}
		item := trace.Item{Label: v.labels[slot.ID.Slot], Detail: trace.Time(slot.When.Sub(clock.Start))}
		if slot.Running {
			item.Detail = "running"
		}
		if v.ShowIDs {
			item.ID = idText(slot.ID)
		}
		used = append(used, item)
	}
	for _, slot := range slices.Backward(snap.Free) {
		free = append(free, trace.Item{Label: idText(snap.Slots[slot].ID)})
	}
	for _, id := range snap.Held {
		held = append(held, v.Item(heap.Entry{Slot: id.Slot, When: snap.Slots[id.Slot].When}))
	}
	heldBox := trace.List("held", "due, but kept for the next pass", held...).IfUsed()
	if !v.ShowIDs {
		return []trace.Box{trace.List("slab", "each timer's node and deadline", used...), heldBox}
	}
	return []trace.Box{
		trace.List("slab", "slots in use, as #slot.generation", used...),
		trace.List("free", "free slots, in the order of reuse", free...),
		heldBox,
	}
}

func idText(id queue.ID) string { return fmt.Sprintf("#%d.%d", id.Slot, id.Generation) }

// Item shows an entry by label and deadline.
func (v *View) Item(e heap.Entry) trace.Item {
	return trace.Timer(v.labels[e.Slot], e.When.Sub(clock.Start))
}

// Items shows entries by label and deadline.
func (v *View) Items(entries []heap.Entry) []trace.Item {
	var items []trace.Item
	for _, e := range entries {
		items = append(items, v.Item(e))
	}
	return items
}

// Alarm is the box for what the queue's Next returns.
func (v *View) Alarm() trace.Box {
	box := trace.Alarm(IntoRun(v.Queue.Next()))
	box.About = "when Next says to wake"
	return box
}
