package core

import "slices"

const reach = 32 // how far back from its end the lane looks for an entry's place

// lane is step 04's sorted list, kept beside the heap for what a list is good
// at. Timers with one timeout leave the wheel in order, and sparse ones leave it
// a few at a time; either way they go in at the end and come off the front with
// no sifting. Those that would need a long search go to the heap.
//
// Nothing is removed from the middle. A cancelled or moved timer leaves a stale
// entry, which is dropped when it comes to the front.
type lane struct {
	entries []entry
	front   int // the entries before this are gone
}

// accepts reports whether e belongs within reach of the end.
func (l *lane) accepts(e entry) bool {
	limit := len(l.entries) - reach
	return limit < l.front || !e.before(l.entries[limit])
}

func (l *lane) insert(e entry) {
	if len(l.entries) == cap(l.entries) {
		l.slideDown()
	}
	l.entries = append(l.entries, e)
	rest := l.rest()
	i := len(rest) - 1
	for i > 0 && e.before(rest[i-1]) {
		rest[i] = rest[i-1]
		i--
	}
	rest[i] = e
}

// slideDown reuses the room before front, and keeps as much again so that this is rare.
func (l *lane) slideDown() {
	kept := copy(l.entries, l.rest())
	l.entries = slices.Grow(l.entries[:kept], kept)
	l.front = 0
}

// rest returns the entries that are not gone, in order. Some may be stale.
func (l *lane) rest() []entry { return l.entries[l.front:] }

// first returns the earliest entry that is not stale, or noEntry.
func (l *lane) first(nodes *slab) entry {
	for l.front < len(l.entries) {
		e := l.entries[l.front]
		if e.isInLane(nodes.at(e.item)) {
			return e
		}
		l.front++
	}
	return noEntry
}

// isInLane reports whether e, which is in the lane, still stands for n.
func (e entry) isInLane(n *node) bool { return n.place == inLane && n.seq == e.seq }
