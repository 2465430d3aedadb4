// Package wheel is a hashed timing wheel.
package wheel

import (
	"container/list"
	"time"

	"example.com/timerlab/final/timer"
)

// A Wheel belongs to the goroutine that drives its scheduler.
type Wheel struct {
	scheduler timer.Scheduler
	tick      time.Duration

	start   timer.Timestamp
	slots   []list.List // of *Entry, in the order they were added
	hand    int64       // the last tick served
	waiting int
	timer   timer.ID
}

// An Entry is a handle on one callback.
type Entry struct {
	fn    func()
	due   int64         // its tick
	place *list.Element // nil unless it is waiting
}

// New returns an empty wheel. tick and slots are positive.
func New(s timer.Scheduler, tick time.Duration, slots int) *Wheel {
	return &Wheel{scheduler: s, tick: tick, start: s.Now(), slots: make([]list.List, slots)}
}

// After runs fn once, no sooner than d from now.
func (w *Wheel) After(d time.Duration, fn func()) *Entry {
	deadline := w.scheduler.Now().Add(d).Sub(w.start)
	due := int64(deadline / w.tick)
	if deadline%w.tick > 0 {
		due++
	}
	e := &Entry{fn: fn, due: max(due, w.present()+1)}
	e.place = w.slot(e.due).PushBack(e)
	if w.waiting++; w.waiting == 1 {
		w.hand = w.present()
		w.arm()
	}
	return e
}

// Cancel removes an entry of this wheel, and reports whether it was waiting.
func (w *Wheel) Cancel(e *Entry) bool {
	if e.place == nil {
		return false
	}
	w.slot(e.due).Remove(e.place)
	e.place = nil
	if w.waiting--; w.waiting == 0 {
		w.arm()
	}
	return true
}

// Slots returns the number of entries waiting in each slot.
func (w *Wheel) Slots() []int {
	counts := make([]int, len(w.slots))
	for i := range w.slots {
		counts[i] = w.slots[i].Len()
	}
	return counts
}

// present returns the last tick that has come.
func (w *Wheel) present() int64 { return int64(w.scheduler.Now().Sub(w.start) / w.tick) }

func (w *Wheel) slot(tick int64) *list.List { return &w.slots[tick%int64(len(w.slots))] }

// arm leaves one timer, set for the hand's next tick, or none if nothing waits.
func (w *Wheel) arm() {
	w.scheduler.Cancel(w.timer)
	if w.waiting > 0 {
		w.timer = w.scheduler.RunAt(w.start.Add(time.Duration(w.hand+1)*w.tick), w.turn)
	}
}

// turn brings the hand up to the present.
func (w *Wheel) turn() {
	for present := w.present(); w.waiting > 0 && w.hand < present; {
		w.hand++
		// Callbacks change the slot, so choose first and run afterwards.
		var batch []*Entry
		for place := w.slot(w.hand).Front(); place != nil; place = place.Next() {
			if e := place.Value.(*Entry); e.due <= w.hand {
				batch = append(batch, e)
			}
		}
		for _, e := range batch {
			if w.Cancel(e) {
				e.fn()
			}
		}
	}
	w.arm()
}
