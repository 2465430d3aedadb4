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
	buckets []list.List // of *Entry, in the order they were added
	cursor  int64       // the last tick served
	waiting int
	timer   timer.ID
}

// An Entry is a handle on one callback.
type Entry struct {
	fn    func()
	due   int64         // its tick
	place *list.Element // nil unless it is waiting
}

// New returns an empty wheel. tick and buckets are positive.
func New(s timer.Scheduler, tick time.Duration, buckets int) *Wheel {
	return &Wheel{scheduler: s, tick: tick, start: s.Now(), buckets: make([]list.List, buckets)}
}

// After runs fn once, no sooner than d from now.
func (w *Wheel) After(d time.Duration, fn func()) *Entry {
	deadline := w.scheduler.Now().Add(d).Sub(w.start)
	due := int64(deadline / w.tick)
	if deadline%w.tick > 0 {
		due++
	}
	e := &Entry{fn: fn, due: max(due, w.present()+1)}
	e.place = w.bucket(e.due).PushBack(e)
	w.waiting++
	if w.waiting == 1 {
		w.cursor = w.present()
		w.arm()
	}
	return e
}

// Cancel removes an entry of this wheel, and reports whether it was waiting.
func (w *Wheel) Cancel(e *Entry) bool {
	if e.place == nil {
		return false
	}
	w.bucket(e.due).Remove(e.place)
	e.place = nil
	w.waiting--
	if w.waiting == 0 {
		w.arm()
	}
	return true
}

// Slots returns the number of entries waiting in each bucket.
func (w *Wheel) Slots() []int {
	counts := make([]int, len(w.buckets))
	for i := range w.buckets {
		counts[i] = w.buckets[i].Len()
	}
	return counts
}

// present returns the last tick that has come.
func (w *Wheel) present() int64 { return int64(w.scheduler.Now().Sub(w.start) / w.tick) }

func (w *Wheel) bucket(tick int64) *list.List { return &w.buckets[tick%int64(len(w.buckets))] }

// arm leaves one timer, set for the cursor's next tick, or none if nothing waits.
func (w *Wheel) arm() {
	w.scheduler.Cancel(w.timer)
	if w.waiting > 0 {
		w.timer = w.scheduler.RunAt(w.start.Add(time.Duration(w.cursor+1)*w.tick), w.advance)
	}
}

// advance brings the cursor up to the present.
func (w *Wheel) advance() {
	for present := w.present(); w.waiting > 0 && w.cursor < present; {
		w.cursor++
		// Callbacks change the bucket, so choose first and run afterwards.
		var batch []*Entry
		for place := w.bucket(w.cursor).Front(); place != nil; place = place.Next() {
			if e := place.Value.(*Entry); e.due <= w.cursor {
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
