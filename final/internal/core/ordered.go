package core

import "time"

type place uint8 // which container has a slot's entry

const (
	nowhere place = iota
	inHeap
	inLane
	inWheel // even a free slot may be: see remove
)

const (
	// manyArmings is how many timers are set between two passes before the set
	// takes it that they change far more often than they fall due.
	manyArmings = 4096

	// sparseSpan is how far ahead the timers of a sparse block are sorted.
	sparseSpan = uint64(time.Second)

	// A block that follows a timer forward goes 1/overshoot farther than it must.
	// When timers keep moving a little earlier, most then find it there already.
	overshoot = 16

	// guessedLead is how far off the earliest timer is taken to be, until the set
	// is told the time.
	guessedLead = uint64(time.Second)
)

// orderedSet yields the pending timers by (when, seq). It is lazy: most timeouts
// are cancelled or put off long before they are due, so a timer in the wheel is
// left where it is, and the truth is read from its node when its block is emptied.
// All that the wheel must keep true is that no timer is earlier than its block.
//
//	file     give a timer a place: in the wheel, or if it is near, usually in the heap
//	sort     give it its exact place, in the lane or the heap
//	refile   empty one block, and file or sort each of its timers
//	cascade  refile a block because its time has come, so that its timers move down
type orderedSet struct {
	nodes     *slab
	heap      heap
	lane      lane
	wheel     wheel
	knowsTime bool // if not, the wheel's cursor is a guess

	// A timer that is due by holdUntil, and has a seq after holdAfter, is held.
	// Between passes holdAfter is never.
	holdUntil, holdAfter uint64
	lastPassSeq          uint64 // what holdAfter was last set to

	scratch [blockSize]entry // for refile, which would have to zero a local
}

func (s *orderedSet) init(nodes *slab) {
	*s = orderedSet{nodes: nodes, holdAfter: never}
	s.heap.owner = nodes
	s.wheel.init(horizon)
}

// reserve makes room for so many timers, so that moving them allocates nothing.
func (s *orderedSet) reserve(timers int) { s.wheel.blocks.reserve(timers) }

// setTime tells the set how far off its next timers are. It is only a hint.
func (s *orderedSet) setTime(now uint64) {
	w := &s.wheel
	if !s.knowsTime {
		s.knowsTime = true
		w.cursor = min(w.cursor, now)
	}
	// Blocks that are overdue cascade best if the cursor has not passed them.
	w.cursor = max(w.cursor, min(now, w.first.when, horizon))
}

// update is called when n has a new key, as a new timer or a moved one. It calls
// no helper, so that the compiler inlines it.
func (s *orderedSet) update(slot uint32, n *node) {
	if n.place != inWheel || n.when < s.wheel.blocks.all[n.pos/blockSize].earliest {
		s.relocate(slot, n)
	}
}

// updateLater is update for a key that is no earlier than n's last. That cannot
// be before its block, so it spares the cache miss of looking.
func (s *orderedSet) updateLater(slot uint32, n *node) {
	if n.place != inWheel {
		s.relocate(slot, n)
	}
}

// remove takes n out. In the wheel its entry stays, for the slot's next timer to
// inherit, so that a cancel and an add often touch nothing but the node.
func (s *orderedSet) remove(n *node) {
	if n.place == inHeap {
		s.heap.remove(int(n.pos))
	}
	if n.place != inWheel {
		n.place = nowhere
	}
}

// relocate serves a timer that cannot simply be left where it is.
func (s *orderedSet) relocate(slot uint32, n *node) {
	e := entry{n.when, n.seq, slot}
	if !s.knowsTime {
		s.wheel.cursor = min(s.wheel.cursor, e.when-min(e.when, guessedLead))
	}
	if n.place != inWheel {
		s.remove(n)
		s.file(n, e)
		return
	}
	number := blockNumber(n.pos)
	if s.isWorthBringingForward(number, e.when) {
		s.bringForward(number, e)
		return
	}
	s.file(n, e)
	b := s.wheel.blocks.at(number)
	b.stale++
	if b.stale == compactAt {
		// Sort none of them. Stale entries leave the lane only as they fall due,
		// so on a clock that stands still it would grow.
		s.refile(number, 0)
	}
}

// isWorthBringingForward reports whether to make a whole block earlier, in place of
// taking out a timer that has moved to when. That is cheaper, but the block is
// then emptied sooner than its other timers need, so the move must be a modest
// one: less than half way to the cursor.
func (s *orderedSet) isWorthBringingForward(number uint32, when uint64) bool {
	w := &s.wheel
	b := w.blocks.at(number)
	return b.len == blockSize && !w.isNear(when) && when-w.cursor >= b.earliest-when
}

func (s *orderedSet) bringForward(number uint32, e entry) {
	w := &s.wheel
	distance := e.when - w.cursor
	when := w.cursor + max(distance-distance/overshoot, near)
	w.lower(w.levelFor(when), entry{when, e.seq, number})
}

// file gives a timer a new entry, without sorting it if that can be put off.
func (s *orderedSet) file(n *node, e entry) {
	switch {
	case s.isHeld(e):
		n.place, n.pos = inWheel, s.wheel.push(held, e)
	case s.wheel.isNear(e.when) && !s.isLikelyToChange(n):
		n.place = inHeap
		s.heap.push(e)
	default:
		n.place, n.pos = inWheel, s.wheel.push(s.wheel.levelFor(e.when), e)
	}
}

// isLikelyToChange reports whether even a near timer had better wait in the wheel,
// where a move or a cancel is cheap. If its slot is there already, a timer in it
// has been moved or cancelled before.
func (s *orderedSet) isLikelyToChange(n *node) bool {
	return n.place == inWheel && n.seq > s.lastPassSeq+manyArmings
}

// sort gives a timer an entry in its exact place.
func (s *orderedSet) sort(n *node, e entry) {
	if s.lane.accepts(e) {
		n.place = inLane
		s.lane.insert(e)
	} else {
		n.place = inHeap
		s.heap.push(e)
	}
}

// refile empties a block. It sorts the timers that are due before sortUntil, and
// files the others where they now belong.
func (s *orderedSet) refile(number uint32, sortUntil uint64) {
	slots := s.wheel.take(number)
	// Read all the keys first, in a loop so short that its cache misses overlap.
	entries := s.scratch[:len(slots)]
	for i, slot := range slots {
		n := s.nodes.at(slot)
		entries[i] = entry{n.when, n.seq, slot}
	}
	for i, e := range entries {
		n := s.nodes.at(e.item)
		switch {
		case n.place != inWheel || n.pos != position(number, i):
			// The entry is stale.
		case n.state != pending:
			n.place = nowhere
		case e.when < sortUntil && !s.isHeld(e):
			s.sort(n, e)
		default:
			s.file(n, e)
		}
	}
}

// cascade empties a block whose time has come, or nearly.
func (s *orderedSet) cascade(number uint32) {
	w := &s.wheel
	sortUntil := w.cursor + near
	if w.isSparse(number) {
		sortUntil += sparseSpan
	}
	s.refile(number, sortUntil)
}

// first returns the earliest entry that is not held, or noEntry. If isBound is
// set, that only says that no timer is earlier, and refileFirst will learn more.
func (s *orderedSet) first() (e entry, isBound bool) {
	e = s.lane.first(s.nodes)
	if s.heap.len() > 0 && s.heap.entries[0].before(e) {
		e = s.heap.entries[0]
	}
	if s.wheel.first.before(e) {
		return s.wheel.first, true
	}
	return e, false
}

// earliest returns a time before which no timer is due, held or not.
func (s *orderedSet) earliest() uint64 {
	e, _ := s.first()
	return min(e.when, s.wheel.levels[held].first().when)
}

// refileFirst is called when the bound that first gave is due. It does a small,
// fixed amount of work.
func (s *orderedSet) refileFirst() {
	s.setTime(s.wheel.first.when)
	s.cascade(s.wheel.first.item)
}

// nextRefileAt returns when refileAhead will have so much to do that it is worth
// waking up for, or never.
func (s *orderedSet) nextRefileAt() uint64 { return s.wheel.nextRefileAt }

// refileAhead does the work of one refileFirst ahead of need, and reports whether
// there was any.
func (s *orderedSet) refileAhead() bool {
	w := &s.wheel
	for level := range uint8(levels) {
		if w.ripensAt(level) <= w.cursor {
			s.cascade(w.levels[level].first().item)
			return true
		}
	}
	return false
}

// hold hides from first the timers that are due by now and have a later seq.
func (s *orderedSet) hold(now, seq uint64) {
	s.setTime(now)
	s.holdUntil = now
	s.holdAfter = seq
	s.lastPassSeq = seq
}

func (s *orderedSet) isHeld(e entry) bool { return e.seq > s.holdAfter && e.when <= s.holdUntil }

// stopHolding lets first see every timer again.
func (s *orderedSet) stopHolding() {
	s.holdAfter = never
	w := &s.wheel
	w.cursor = max(w.cursor, s.holdUntil)
	for w.levels[held].len() > 0 {
		w.lower(0, w.levels[held].first())
	}
}

// latestWake returns the last moment, up to limit, that is within the slack of
// every timer. It visits only those that are due by then.
func (s *orderedSet) latestWake(limit uint64) uint64 {
	limit = min(limit, s.wheel.first.when, s.wheel.nextRefileAt)
	for _, e := range s.lane.rest() {
		if e.when >= limit {
			break
		}
		if n := s.nodes.at(e.item); e.isInLane(n) {
			limit = min(limit, n.when+n.slack())
		}
	}
	return s.latestInHeap(0, limit)
}

// latestInHeap is latestWake for the entry at i and those below it.
func (s *orderedSet) latestInHeap(i int, limit uint64) uint64 {
	if i >= s.heap.len() || s.heap.entries[i].when >= limit {
		return limit
	}
	n := s.nodes.at(s.heap.entries[i].item)
	limit = min(limit, n.when+n.slack())
	for child := 1; child <= arity; child++ {
		limit = s.latestInHeap(arity*i+child, limit)
	}
	return limit
}
