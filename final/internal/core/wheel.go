package core

import "math/bits"

const (
	baseShift  = 20 // a bucket of level 0 spans 2^20 ns, about a millisecond
	levelShift = 5  // each level's buckets span 32 times those of the level below
	ringSize   = 64 // so a ring covers two buckets of the level above
	levels     = 9  // enough for all 64 bits

	near = 2 << baseShift // a timer this close to the cursor is ready to be sorted
	held = levels         // one more level, for timers that wait for the next pass
)

// wheel parks timers, unsorted, in buckets that are wider the farther off they
// are. Its rings are never walked: a bucket only decides which timers share a
// block, and the order comes from a heap of blocks. A timer is filed up to 64
// buckets ahead of the cursor, and above level 0 at least 2:
//
//	            cursor
//	               ▼
//	level 1   |         |  ripe   | filling | filling | ...
//	level 0        ||||||||||||||||||||
//
// A bucket's timers lie in blocks, and each level keeps its blocks in a heap, by
// their earliest timers. So a crowd costs one sorted entry in 64, and reaching a
// timer means emptying its block, not the crowd that may share its bucket. A
// cursor in the wrong place costs time, but never order.
//
// The bucket just ahead of the cursor is ripe: all that was filed there now fits
// the level below, so it can be emptied ahead of need.
type wheel struct {
	cursor       uint64 // the time that the wheel has reached
	first        entry  // the key of the earliest block that is not held
	nextRefileAt uint64 // when a level that is too crowded to leave until it is due has a ripe bucket

	blocks  blocks
	levels  [levels + 1]heap
	filling [(levels + 1) * ringSize]uint32 // by bucket: the block that has room, or noBlock
}

func (w *wheel) init(cursor uint64) {
	w.cursor = cursor
	w.blocks.init()
	for level := range w.levels {
		w.levels[level].owner = &w.blocks
	}
	w.survey()
}

// shift returns the log of a bucket's span. The remainder spares the compiler a
// check for shifts that are too wide.
func shift(level uint8) uint8 { return (baseShift + level*levelShift) % 64 }

func (w *wheel) isNear(when uint64) bool { return when < w.cursor+near }

// levelFor returns the lowest level whose ring reaches when.
func (w *wheel) levelFor(when uint64) uint8 {
	if w.isNear(when) {
		return 0
	}
	doublings := bits.Len64((when-w.cursor)/near) - 1
	return uint8(doublings) / levelShift
}

// crowded reports whether a level has more blocks than it has buckets.
func (w *wheel) crowded(level uint8) bool { return w.levels[level].len() > ringSize }

// isSparse reports whether a block's timers are cheaper to sort than to pass down.
// They are if they are few, and the level below has few blocks for them to join.
func (w *wheel) isSparse(number uint32) bool {
	const fewBlocks = ringSize / 4
	b := w.blocks.at(number)
	if b.len == blockSize || w.crowded(b.level) {
		return false
	}
	return b.level == 0 || w.levels[b.level-1].len() < fewBlocks
}

// ripensAt returns when a level's first bucket in use is ripe. For an empty level
// that is beyond any cursor.
func (w *wheel) ripensAt(level uint8) uint64 {
	bucket := w.levels[level].first().when >> shift(level)
	return (max(bucket, 1) - 1) << shift(level)
}

// push files a timer on a level, and returns its position.
func (w *wheel) push(level uint8, e entry) uint32 {
	bucket := uint16(level)*ringSize + uint16(e.when>>shift(level)%ringSize)
	number := w.filling[bucket]
	if number == noBlock {
		number = w.blocks.get(bucket)
		w.filling[bucket] = number
		w.link(level, entry{e.when, e.seq, number})
	} else if b := w.blocks.at(number); e.when <= b.earliest {
		w.lower(b.level, entry{e.when, e.seq, number})
	}
	b := w.blocks.at(number)
	i := int(b.len)
	b.slots[i] = e.item
	b.len++
	if b.len == blockSize {
		w.filling[bucket] = noBlock
	}
	return position(number, i)
}

// lower gives a block this key, if that is earlier, on the given level.
func (w *wheel) lower(level uint8, key entry) {
	b := w.blocks.at(key.item)
	h := &w.levels[b.level]
	switch {
	case level != b.level:
		w.unlink(key.item)
		w.link(level, key)
	case key.before(h.entries[b.heapPos]):
		b.earliest = key.when
		h.up(int(b.heapPos), key)
		w.notice(level, key)
	}
}

// link puts a block on a level.
func (w *wheel) link(level uint8, key entry) {
	b := w.blocks.at(key.item)
	b.level = level
	b.earliest = key.when
	w.levels[level].push(key)
	w.notice(level, key)
}

// unlink takes a block off its level.
func (w *wheel) unlink(number uint32) {
	b := w.blocks.at(number)
	mattered := number == w.first.item || w.crowded(b.level)
	w.levels[b.level].remove(int(b.heapPos))
	if mattered {
		w.survey()
	}
}

// take frees a block, and returns its slots, which are good until the next push.
func (w *wheel) take(number uint32) []uint32 {
	b := w.blocks.at(number)
	if w.filling[b.bucket] == number {
		w.filling[b.bucket] = noBlock
	}
	w.unlink(number)
	w.blocks.put(number)
	return b.slots[:b.len]
}

// notice keeps first and nextRefileAt true when a level has gained a key.
func (w *wheel) notice(level uint8, key entry) {
	if level == held {
		return
	}
	if key.before(w.first) {
		w.first = key
	}
	if w.crowded(level) {
		w.nextRefileAt = min(w.nextRefileAt, w.ripensAt(level))
	}
}

// survey works first and nextRefileAt out afresh.
func (w *wheel) survey() {
	w.first = noEntry
	w.nextRefileAt = never
	for level := range uint8(levels) {
		if h := &w.levels[level]; h.len() > 0 {
			w.notice(level, h.first())
		}
	}
}
