package core

const (
	blockSize = 64
	compactAt = 24 // a block with this many stale entries is emptied

	// noBlock is for a bucket that has no block with room. That block is never used.
	noBlock = 0
)

// block is up to 64 timers of one bucket, in no order. It is only ever appended
// to. An entry in it is stale if that slot's node has another position.
//
// The usual bucket is a list linked through the timers, and walking one takes a
// cache miss a timer, each waiting for the last. In a block the misses overlap.
type block struct {
	earliest   uint64 // no timer here is due before this; a cancel or a move does not raise it
	slots      *[blockSize]uint32
	heapPos    uint32 // its position in its level's heap
	bucket     uint16
	level      uint8
	len, stale uint8
}

// position is how a node remembers that it is entry i of a block.
func position(number uint32, i int) uint32 { return number*blockSize + uint32(i) }

// blockNumber returns the block that a position is in.
func blockNumber(pos uint32) uint32 { return pos / blockSize }

// blocks is the pool that all buckets draw from, so that memory follows the
// number of timers, wherever in the wheel they are.
type blocks struct {
	all  []block // by number
	free []uint32
}

func (p *blocks) init() { p.all = make([]block, noBlock+1) }

func (p *blocks) at(number uint32) *block { return &p.all[number] }

// reserve grows the pool to hold so many timers, however stale its blocks become.
func (p *blocks) reserve(timers int) {
	const leastInFullBlock = blockSize - compactAt + 1
	for len(p.all) <= timers/leastInFullBlock {
		p.grow()
	}
}

func (p *blocks) grow() {
	p.free = append(p.free, uint32(len(p.all)))
	p.all = append(p.all, block{slots: new([blockSize]uint32)})
}

// get returns the number of an empty block, for the given bucket.
func (p *blocks) get(bucket uint16) uint32 {
	if len(p.free) == 0 { // Blocks that are still filling can use up the reserve.
		p.grow()
	}
	last := len(p.free) - 1
	number := p.free[last]
	p.free = p.free[:last]
	b := p.at(number)
	*b = block{slots: b.slots, bucket: bucket}
	return number
}

func (p *blocks) put(number uint32) { p.free = append(p.free, number) }

func (p *blocks) setPos(number, pos uint32) { p.at(number).heapPos = pos }
