package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/timerlab/.kit/manualloop"
	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/queueview"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/final/lessons/12-loop/scheduler"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step08-eventloop-api/eventloop"
)

var step = play.Step{
	Title: "Lesson 12: a lock and a wake-up",
	Versions: []play.Version{
		{Key: "step08", Name: "step 08's loop", New: playStep08, OnRequest: true},
		{Key: "real", Name: "the scheduler", New: playScheduler},
	},
	Scenes: []trace.Scene{{
		Title: "Who wakes the driver",
		Intro: "The driver goes to sleep until Z is due. A worker then adds one later timer, and two earlier ones. " +
			"Which of the three wake it?",
		Script: `
			worker: add Z 500ms
			run 1ms
			worker: add L 899ms
			worker: add A 29ms
			worker: add B 19ms
			run 1ms`,
		Takeaway: "Only a timer before wakeAt wakes the driver. That sets wakeAt to 0, and no timer is before 0.",
		Picture:  "wake-at",
		Drawn:    []string{"1ms add L", "1ms add A", "1ms add B", "1ms wake"},
	}, {
		Title: "A cancel that answers",
		Intro: "A and B are due together. While A runs, a worker cancels B, and its call returns. Does B run?",
		Script: `
			use step08 real
			add A 10ms
			add B 10ms
			in A: worker: cancel B
			run 10ms`,
		Takeaway: "Step 08's cancel waits for the loop, and comes too late. Under the lock it acts at once: true means that B will not start.",
		Picture:  "cancel",
		Drawn:    []string{"10ms callback A", "10ms cancel B", "10ms callback B"},
	}},
}

// A driver takes the turns that Loop.Run takes, and sleeps on a manual clock.
type driver struct {
	*queueview.View
	scheduler *scheduler.Scheduler
	sleepEnds timestamp.Timestamp
	woken     bool // a wake-up waits, as in the eventfd's counter
	wakeups   int
}

// playScheduler puts the scheduler over a plain heap, so that wakeAt is always
// a deadline, and never the start of a bucket.
func playScheduler(p *play.Player) play.Queue {
	h := heap.New()
	d := &driver{View: queueview.New(p, h)}
	d.scheduler = scheduler.New(d.Queue, func() {
		p.Say("the call wakes the driver")
		d.woken = true
		d.wakeups++
	})
	d.Calls = d.scheduler
	d.sleepEnds = d.scheduler.Next()
	q := d.Play(func() []trace.Box {
		return []trace.Box{
			d.byDeadline(h.Snapshot()),
			trace.Value("wakeAt", "when the driver looks; 0 if woken", d.wakeAt()),
			trace.Value("wakeups", "calls of wakeup so far", fmt.Sprint(d.wakeups)),
		}
	})
	q.Shared = true
	q.Alarm = "the driver's alarm"
	q.Next = d.next
	q.Wake = d.turn
	return q
}

func (d *driver) next() (time.Duration, bool) {
	if d.woken {
		return d.Clock.Elapsed(), true
	}
	return queueview.IntoRun(d.sleepEnds)
}

func (d *driver) turn() {
	d.woken = false
	d.scheduler.RunExpired()
	d.sleepEnds = d.scheduler.Next()
}

// byDeadline shows the heap as a sorted list: its shape was lesson 10's subject.
func (d *driver) byDeadline(entries []heap.Entry) trace.Box {
	slices.SortFunc(entries, func(a, b heap.Entry) int { return cmp.Or(cmp.Compare(a.When, b.When), cmp.Compare(a.Seq, b.Seq)) })
	return trace.List("timers", "by deadline: who is next?", d.Items(entries)...)
}

func (d *driver) wakeAt() string {
	when := d.scheduler.WakeAt()
	if when == timestamp.Invalid {
		return "0"
	}
	if at, ok := queueview.IntoRun(when); ok {
		return trace.Time(at)
	}
	return "never"
}

// playStep08 leaves out the rows that tell nothing about a cancel.
func playStep08(p *play.Player) play.Queue {
	q := manualloop.Queue(func(l *eventloop.EventLoop, t play.Timer) eventloop.TimerID {
		return l.RunAfter(t.Delay, t.Callback)
	})(p)
	all := q.Boxes
	q.Boxes = func() []trace.Box {
		var shown []trace.Box
		for _, box := range all() {
			switch box.Name {
			case "timers", "expired":
				shown = append(shown, box)
			case "inFlight", "cancelingTimers":
				shown = append(shown, box.IfUsed())
			}
		}
		return shown
	}
	return q
}
