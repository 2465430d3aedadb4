package main

import (
	"fmt"
	"slices"
	"strings"

	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/queueview"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/final/lessons/11-wheel/buckets"
	"example.com/timerlab/final/lessons/11-wheel/ring"
	"example.com/timerlab/final/lessons/11-wheel/wheel"
	"example.com/timerlab/step01-timestamp/clock"
)

// A wheelView shows a wheel, or a ring as a wheel of one level.
type wheelView struct {
	*queueview.View
	player       *play.Player
	snapshot     func() buckets.Snapshot
	levels, size int
}

func playWheel(p *play.Player) play.Queue {
	w := wheel.New(clock.Start)
	v := wheelView{queueview.New(p, w), p, w.Snapshot, wheel.Levels, wheel.Size}
	q := v.Play(v.boxes)
	// The pass would begin with these cascades. Made here, each can be seen.
	q.Wake = func() {
		for w.NextCascade() <= v.Clock.Now() {
			first := w.Snapshot().Buckets[0]
			w.Cascade()
			v.sayReached(first)
			p.Event("cascade")
		}
		v.Queue.RunExpired()
	}
	return q
}

func playRing(p *play.Player) play.Queue {
	r := ring.New(clock.Start)
	v := wheelView{queueview.New(p, r), p, r.Snapshot, 1, ring.Size}
	q := v.Play(v.boxes)
	q.Wake = func() {
		now := v.Clock.Now()
		reached := slices.DeleteFunc(r.Snapshot().Buckets, func(b buckets.Bucket) bool { return b.Start > now })
		if len(reached) > 0 {
			r.Due(now)
			for _, bucket := range reached {
				v.sayReached(bucket)
			}
			p.Event("look")
		}
		v.Queue.RunExpired()
	}
	return q
}

// sayReached says where the timers that were in a bucket are now.
func (v wheelView) sayReached(was buckets.Bucket) {
	snap := v.snapshot()
	var fates []string
	for _, e := range was.Entries {
		fates = append(fates, v.Item(e).Label+" "+fate(e.Slot, was, snap))
	}
	v.player.Say("the cursor reaches bucket %d of level%d: %s", was.Index, was.Level, strings.Join(fates, ", "))
}

func fate(slot int, was buckets.Bucket, now buckets.Snapshot) string {
	isSlot := func(e heap.Entry) bool { return e.Slot == slot }
	for _, b := range now.Buckets {
		switch {
		case !slices.ContainsFunc(b.Entries, isSlot):
		case b.Level != was.Level:
			return fmt.Sprint("goes to level", b.Level)
		case b.Index != was.Index:
			return fmt.Sprint("goes to bucket ", b.Index)
		default:
			return "stays there"
		}
	}
	if slices.ContainsFunc(now.Near, isSlot) {
		return "goes to the heap"
	}
	return "goes nowhere"
}

// boxes returns the levels from the top down, as timers fall, and then the heap.
func (v wheelView) boxes() []trace.Box {
	snap := v.snapshot()
	var boxes []trace.Box
	ticks := int64(1) // in one bucket of the level
	for level := range v.levels {
		about := fmt.Sprintf("%d buckets of %dms", v.size, ticks*buckets.Tick.Milliseconds())
		cursor := uint64(snap.Cursor/ticks) % uint64(v.size)
		box := trace.Level(fmt.Sprint("level", level), about, v.size, int(cursor), v.onLevel(snap, level)...)
		if level > 1 {
			box = box.IfUsed()
		}
		boxes = slices.Insert(boxes, 0, box)
		ticks *= int64(v.size)
	}
	return append(boxes, trace.Heap("heap", "the cursor has reached these", v.Items(snap.Near)...), v.Alarm())
}

// onLevel returns a level's timers. Their deadlines are shown in the slab alone:
// a bucket is not sorted, and only its cascade reads them.
func (v wheelView) onLevel(snap buckets.Snapshot, level int) []trace.Item {
	var items []trace.Item
	for _, b := range snap.Buckets {
		if b.Level != level {
			continue
		}
		for _, e := range b.Entries {
			item := v.Item(e)
			item.Detail = ""
			item.Place = trace.Place{Index: b.Index, Start: b.Start.Sub(clock.Start)}
			items = append(items, item)
		}
	}
	return items
}
