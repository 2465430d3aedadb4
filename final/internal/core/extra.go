package core

import "example.com/timerlab/final/internal/funcname"

// extra is what few timers have. It is kept apart so that nodes stay small.
type extra struct {
	tick  func(missed int) bool // the callback of a ticker: a repeater from RunTicks
	name  funcname.Code         // the user's function, if the callback only wraps it
	onEnd cleanup               // to be called, with no lock held, however the timer ends
}

// cleanup has the type of what context.AfterFunc returns, which then needs no
// wrapper to be allocated. Its result is ignored.
type cleanup = func() bool

// extras is a second slab, whose pages are made only where they are needed.
type extras struct {
	pages []*[pageSize]extra
	ended cleanup // the onEnd of the timer that ended last, until it is taken
}

func (x *extras) at(slot uint32) *extra {
	page := int(slot / pageSize)
	for len(x.pages) <= page {
		x.pages = append(x.pages, nil)
	}
	if x.pages[page] == nil {
		x.pages[page] = new([pageSize]extra)
	}
	return &x.pages[page][slot%pageSize]
}

func (x *extras) end(slot uint32) {
	e := x.at(slot)
	x.ended = e.onEnd
	*e = extra{}
}

// endAll forgets every extra, and returns their onEnd functions.
func (x *extras) endAll() (onEnd []cleanup) {
	for _, page := range x.pages {
		if page == nil {
			continue
		}
		for _, e := range page {
			if e.onEnd != nil {
				onEnd = append(onEnd, e.onEnd)
			}
		}
	}
	x.pages = nil
	return onEnd
}

// setTick makes a ticker of a repeater that was just added with no callback.
func (q *Queue) setTick(id ID, tick func(missed int) bool) { q.extraOf(id).tick = tick }

// attach gives a timer a name and, unless it is nil, one more onEnd. It reports
// whether id was live.
func (q *Queue) attach(id ID, name funcname.Code, onEnd cleanup) bool {
	e := q.extraOf(id)
	if e == nil {
		return false
	}
	e.name = name
	first := e.onEnd
	switch {
	case first == nil:
		e.onEnd = onEnd
	case onEnd != nil:
		e.onEnd = func() bool {
			first()
			return onEnd()
		}
	}
	return true
}

// extraOf returns a live timer's extra, which it makes if need be, or nil.
func (q *Queue) extraOf(id ID) *extra {
	n := q.active.find(id)
	if n == nil {
		return nil
	}
	n.flags |= hasExtra
	return q.extras.at(id.slot)
}

// takeOnEnd returns the onEnd that Cancel or finish has left, or nil. It must be
// called after each of those, before the next.
func (q *Queue) takeOnEnd() cleanup {
	onEnd := q.extras.ended
	if onEnd != nil {
		q.extras.ended = nil
	}
	return onEnd
}
