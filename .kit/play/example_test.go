package play_test

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/trace"
)

// slice is a queue that runs one timer at a time, and has no batch.
func slice(*play.Player) play.Queue {
	type entry struct {
		play.Timer
		due time.Duration
	}
	var now time.Duration
	var entries []*entry
	insert := func(e *entry) {
		entries = append(entries, e)
		slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.due, b.due) })
	}
	return play.Queue{
		Add: func(t play.Timer) (play.Handle, error) {
			e := &entry{t, now + t.Delay}
			insert(e)
			return play.Handle{Cancel: func() { entries = slices.DeleteFunc(entries, func(x *entry) bool { return x == e }) }}, nil
		},
		Advance: func(d time.Duration) { now += d },
		Next: func() (time.Duration, bool) {
			if len(entries) == 0 {
				return 0, false
			}
			return entries[0].due, true
		},
		Wake: func() {
			e := entries[0]
			entries = entries[1:]
			if e.Every > 0 {
				e.due += e.Every
				insert(e)
			}
			e.Callback()
		},
		Boxes: func() []trace.Box {
			var items []trace.Item
			for _, e := range entries {
				items = append(items, trace.Timer(e.Label, e.due))
			}
			return []trace.Box{trace.List("entries", "by deadline", items...)}
		},
	}
}

var step = play.Step{
	Title:    "A queue of one's own",
	Versions: []play.Version{{Key: "slice", Name: "a slice", New: slice}},
	Scenes: []trace.Scene{{Title: "A repeater cancels itself", Script: `
		add R every 10ms
		in R: cancel R
		run 1s`,
	}},
}

// A demo's main function would call play.Main(step, ...) instead.
func Example() {
	rec, err := step.Record()
	fmt.Println(rec.Scenes[0], err)
	// Output:
	// == A repeater cancels itself ==
	//
	// -- a slice --
	//  0ms  add R       R waits in entries; the alarm moves to 10ms
	//                     entries=[R@10ms]
	// 10ms  callback R  R runs on time
	//                     entries=[R@20ms]
	// 10ms  cancel R    R leaves entries
	//                     entries=[]
	// 10ms  done        the batch is over; R is no longer waiting; the alarm is off
	//  <nil>
}
