// Package managerview fits step 09's manager to package play, with a driver
// that sleeps on a manual clock.
package managerview

import (
	"errors"
	"runtime"
	"slices"
	"time"

	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step09-sylar-manager/manager"
)

// AddCondition is manager.AddConditionTimer, or another way to write it.
type AddCondition[T any] func(*manager.Manager, time.Duration, func(*T), *T, bool) *manager.Timer

// A driver takes the turns that IOManager.Run takes. Its clock is never set back,
// so it needs no limit on a sleep.
type driver[T any] struct {
	player       *play.Player
	clock        *clock.Manual
	manager      *manager.Manager
	addCondition AddCondition[T]
	tickles      bool // an insert at the front ends its sleep
	likeSylar    bool // see Sylar
	timers       map[*manager.Timer]*timer[T]

	wakeAt  time.Duration // when its sleep ends,
	timeout bool          // if it does
	awake   bool
	tickled bool         // a wake-up waits, as in the eventfd's counter
	batch   []trace.Item // the timers whose callbacks it has been handed
}

// A timer is what the driver knows of one of the manager's.
type timer[T any] struct {
	play.Timer
	object *T     // the only strong pointer
	run    func() // what AddTimer was given
}

// Queue returns a way to play scenarios on a manager. Unless tickles is set,
// nothing ends the driver's sleep early.
func Queue[T any](tickles bool, addCondition AddCondition[T]) func(*play.Player) play.Queue {
	return driver[T]{tickles: tickles, addCondition: addCondition}.start
}

// start makes a new driver with d's settings. It begins at the first run, with a
// sleep that ends at once.
func (d driver[T]) start(p *play.Player) play.Queue {
	d.player = p
	d.clock = clock.NewManual()
	d.timers = map[*manager.Timer]*timer[T]{}
	d.timeout = true
	d.manager = manager.New(d.clock, d.tickle)
	return play.Queue{
		Alarm: "the wake-up", Add: d.add, Advance: d.clock.Advance, Wake: d.wake, Boxes: d.boxes,
		Next: func() (time.Duration, bool) { return d.wakeAt, d.timeout },
	}
}

func (d *driver[T]) tickle() {
	if !d.tickles {
		return
	}
	d.player.Say("it tickles the driver")
	if now := d.clock.Elapsed(); d.awake {
		d.tickled = true
	} else if !d.timeout || d.wakeAt > now {
		d.wakeAt = now
		d.timeout = true
	}
}

func (d *driver[T]) wake() {
	d.awake = true
	due := slices.DeleteFunc(d.manager.Snapshot().Timers, func(w manager.Waiting) bool { return w.Next > d.clock.Now() })
	d.batch = d.items(due)
	callbacks := d.manager.ListExpiredCallbacks()
	if d.likeSylar {
		callbacks = d.copyCallbacks(due)
	}
	d.player.Batch()
	for _, callback := range callbacks {
		callback()
	}
	wait, ok := d.manager.GetNextTimer()
	if d.tickled {
		wait, ok = 0, true
	}
	d.wakeAt = d.clock.Elapsed() + wait
	d.timeout = ok
	d.awake = false
	d.tickled = false
	d.batch = nil
}

func (d *driver[T]) add(spec play.Timer) (play.Handle, error) {
	recurring := spec.Every > 0
	if recurring && spec.Every != spec.Delay {
		return play.Handle{}, errors.New("a recurring timer has one period, so the two times must be the same")
	}
	t := &timer[T]{Timer: spec, run: spec.Callback}
	if spec.Weak {
		t.object = new(T)
	}
	var handle *manager.Timer
	switch {
	case !spec.Weak:
		handle = d.manager.AddTimer(spec.Delay, t.run, recurring)
	case d.likeSylar:
		t.run = whileAlive(t.object, spec.Callback)
		handle = d.manager.AddTimer(spec.Delay, t.run, recurring)
	default:
		handle = d.addCondition(d.manager, spec.Delay, func(*T) { spec.Callback() }, t.object, recurring)
	}
	d.timers[handle] = t
	say := func(call string, result bool) { d.player.Say("%s returns %t", call, result) }
	reset := handle.Reset
	if d.likeSylar {
		reset = sylarsReset(handle, spec.Delay)
	}
	return play.Handle{
		Cancel:  func() { say("Cancel", handle.Cancel()) },
		Refresh: func() { say("Refresh", handle.Refresh()) },
		Reset:   func(period time.Duration, fromNow bool) { say("Reset", reset(period, fromNow)) },
		Drop: func() {
			t.object = nil
			runtime.GC()
		},
	}, nil
}

func (d *driver[T]) items(timers []manager.Waiting) []trace.Item {
	var items []trace.Item
	for _, w := range timers {
		items = append(items, trace.Timer(d.timers[w.Timer].Label, w.Next.Sub(clock.Start)))
	}
	return items
}

func (d *driver[T]) boxes() []trace.Box {
	boxes := []trace.Box{
		trace.List("timers", "by deadline: who is next?", d.items(d.manager.Snapshot().Timers)...),
		trace.Batch("callbacks", "the batch that the driver is running", d.batch...),
	}
	if d.tickles {
		boxes = append(boxes, trace.Flag("tickled", "is a wake-up on its way?", d.manager.Snapshot().Tickled))
	}
	wakes := "never"
	if d.awake {
		wakes = "awake"
	} else if d.timeout {
		wakes = trace.Time(d.wakeAt)
	}
	return append(boxes, trace.Value("wakesAt", "when the driver's sleep will end", wakes))
}
