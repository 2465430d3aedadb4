package core

// blockSize is the number of cells in a block: one link, then slot numbers.
const blockSize = 64

// cells stores the wheel's buckets, each as a stack of blocks of slot numbers.
//
// The usual bucket is a list linked through the timers. Walking one takes a
// cache miss a timer, each waiting for the last; with the slot numbers side by
// side, the misses overlap. All buckets draw blocks from one pool, so memory
// follows the number of timers, wherever in the wheel they are.
//
// A stack is known by its top: the index of its last cell, or 0 if it is empty.
// A block's first cell holds the top of the stack beneath it.
type cells struct {
	paged[uint32]
	free uint32 // the first free block, plus 1; free blocks chain by their links
}

// push puts slot on a stack, and returns the new top.
func (c *cells) push(top, slot uint32) uint32 {
	if top == 0 || top%blockSize == blockSize-1 {
		top = c.newBlock(top)
	}
	*c.at(top + 1) = slot
	return top + 1
}

// drop takes n cells, all in the top block, off a stack, and returns the new top.
func (c *cells) drop(top, n uint32) uint32 {
	top -= n
	if top%blockSize != 0 {
		return top
	}
	link := c.at(top)
	beneath := *link
	*link, c.free = c.free, top+1
	return beneath
}

// topBlock returns the slot numbers in a stack's top block.
func (c *cells) topBlock(top uint32) []uint32 {
	i := top % pageSize
	return c.pages[top/pageSize][i-i%blockSize+1 : i+1]
}

func (c *cells) newBlock(beneath uint32) uint32 {
	if c.free == 0 {
		c.free = c.grow(blockSize) + 1
	}
	block := c.free - 1
	link := c.at(block)
	c.free, *link = *link, beneath
	return block
}
