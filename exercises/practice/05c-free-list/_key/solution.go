package freelist

import "example.com/timerlab/step01-timestamp/timestamp"

// A Pool hands out records, and takes them back for the next timer.
type Pool struct {
	free *Record // the free records, linked by Next; their Sequence is 0
	last int64   // the latest sequence number; the first is 1
}

// Get fills in a record for a new timer, and returns the timer's id.
func (p *Pool) Get(callback func(), when timestamp.Timestamp) ID {
	r := p.free
	if r == nil {
		r = new(Record)
	}
	p.free = r.Next
	p.last++
	*r = Record{Callback: callback, When: when, Sequence: p.last}
	return ID{r, r.Sequence}
}

// Lookup returns the record of the timer that id names, or nil if it is gone.
func (p *Pool) Lookup(id ID) *Record {
	if id.Record == nil || id.Record.Sequence != id.Sequence {
		return nil
	}
	return id.Record
}

// Put frees the record of the timer that id names, and reports whether there
// was such a timer.
func (p *Pool) Put(id ID) bool {
	r := p.Lookup(id)
	if r == nil {
		return false
	}
	*r = Record{Next: p.free}
	p.free = r
	return true
}
