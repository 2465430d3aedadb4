package core

const pageSize = 1024

// paged is an array that grows a page at a time. A slice would copy tens of
// megabytes under the lock when it grew, and then leave a quarter unused.
type paged[T node | uint32] struct {
	pages []*[pageSize]T
	len   uint32
}

func (p *paged[T]) at(i uint32) *T { return &p.pages[i/pageSize][i%pageSize] }

// grow appends n zero elements, where n divides pageSize, and returns the
// index of the first.
func (p *paged[T]) grow(n uint32) uint32 {
	first := p.len
	if first%pageSize == 0 {
		p.pages = append(p.pages, new([pageSize]T))
	}
	p.len += n
	return first
}
