package core

import "sync/atomic"

// ID names a timer the way muduo's TimerId does: where it is, and a number that
// proves it is still the same timer.
type ID struct{ queue, slot, generation uint32 }

var queuesMade atomic.Uint32

// newQueueNumber returns a number for the IDs of one queue. It is never 0, which
// is the zero ID's.
func newQueueNumber() uint32 { return max(queuesMade.Add(1), 1) }

// Issuer makes IDs for timers that are kept outside any Queue, as a Calendar's
// are. No Queue accepts them, and no two are equal.
type Issuer struct{ last ID }

// NewIssuer returns an Issuer, for one goroutine at a time.
func NewIssuer() Issuer { return Issuer{ID{queue: newQueueNumber()}} }

// Next returns a new ID.
func (i *Issuer) Next() ID {
	i.last.slot++
	if i.last.slot == 0 { // It has wrapped around.
		i.last.generation++
	}
	return i.last
}
