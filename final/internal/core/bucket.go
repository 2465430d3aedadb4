package core

import "math/bits"

// bucket is a set of timers: a ring of blocks, from the oldest to the newest.
//
// The usual bucket is a list linked through the timers. Removing from one
// touches both neighbours, and walking one takes a cache miss a timer, each
// waiting for the last. Here a removal clears one bit, and the misses of a walk
// overlap, because the slot numbers lie side by side.
type bucket struct {
	newest   *block // nil if the bucket is empty
	earliest uint64 // no timer here is due before this; a removal does not raise it
}

const blockSize = 64

// sparse is the count at which a block that was once full is given up, and its
// timers put in the newest. Without that, a few long-lived timers could each
// hold a block.
const sparse = 36

// blocksPerPage is enough for a page of timers however sparse their blocks are,
// so churn allocates nothing. The two numbers are chosen to make it just 8 KB.
const blocksPerPage = pageSize/(sparse+1) + 1

// block is up to 64 timers of one bucket. The position of the timer in
// slots[i] is base+i.
type block struct {
	prev, next *block
	live       uint64 // bit i is set if slots[i] is in use
	base       uint32
	giveUpAt   uint16 // 0, and sparse once a newer block has been added
	place      place
	slots      [blockSize]uint32
}

// blocks is the pool that all buckets draw from, so that memory follows the
// number of timers, wherever in the wheel they are.
type blocks struct {
	all  []*block // by position/blockSize
	free *block   // chained by next
}

// grow is called for each page that the slab grows by. That can fall short by a
// block for each bucket in use, whose newest may be nearly empty.
func (p *blocks) grow() {
	fresh := new([blocksPerPage]block)
	for i := range fresh {
		b := &fresh[i]
		b.base = uint32(len(p.all)) * blockSize
		p.all = append(p.all, b)
		b.next, p.free = p.free, b
	}
}

func (p *blocks) get() *block {
	if p.free == nil {
		p.grow()
	}
	b := p.free
	p.free = b.next
	return b
}

// push files a timer in bucket p, and returns its position.
func (w *wheel) push(p place, slot uint32, when uint64) uint32 {
	k := &w.buckets[p]
	if k.isFull() {
		w.addBlock(p, when)
	}
	return k.put(slot, when)
}

func (k *bucket) isFull() bool { return k.newest == nil || k.newest.live == 1<<blockSize-1 }

func (k *bucket) put(slot uint32, when uint64) uint32 {
	k.earliest = min(k.earliest, when)
	b := k.newest
	i := uint32(bits.TrailingZeros64(^b.live)) % blockSize
	b.live |= 1 << i
	b.slots[i] = slot
	return b.base + i
}

// remove takes out the timer at pos. It returns that timer's block if the block
// is now to be given up, and otherwise nil.
func (w *wheel) remove(pos uint32) *block {
	b := w.blocks.all[pos/blockSize]
	b.live &^= 1 << (pos % blockSize)
	if bits.OnesCount64(b.live) > int(b.giveUpAt) {
		return nil
	}
	return b
}

// giveUp frees a block, and files its timers again in the same bucket.
func (w *wheel) giveUp(nodes *slab, b *block) {
	p, earliest := b.place, w.buckets[b.place].earliest
	for _, slot := range w.takeBlock(b) {
		nodes.at(slot).pos = w.push(p, slot, earliest)
	}
}

func (w *wheel) addBlock(p place, when uint64) {
	k, b := &w.buckets[p], w.blocks.get()
	b.live, b.giveUpAt, b.place = 0, 0, p
	if full := k.newest; full != nil {
		full.giveUpAt = sparse
		b.prev, b.next = full, full.next
		b.prev.next, b.next.prev = b, b
	} else {
		b.prev, b.next = b, b
		k.earliest = never
		w.needed = min(w.needed, attention(p, when))
		w.occupied[p/ringSize] |= 1 << (p % ringSize)
	}
	k.newest = b
}

// takeBlock frees a block, and returns the timers that it held. They are
// good until the next call.
func (w *wheel) takeBlock(b *block) []uint32 {
	k := &w.buckets[b.place]
	if b.next == b {
		k.newest = nil
		w.occupied[b.place/ringSize] &^= 1 << (b.place % ringSize)
	} else if b.prev.next, b.next.prev = b.next, b.prev; k.newest == b {
		k.newest = b.prev
	}
	b.next, w.blocks.free = w.blocks.free, b

	slots := w.taken[:0]
	for live := b.live; live != 0; live &= live - 1 {
		slots = append(slots, b.slots[bits.TrailingZeros64(live)%blockSize])
	}
	return slots
}
