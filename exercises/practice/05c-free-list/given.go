// Package freelist is a timer queue that uses its records again.
package freelist

import (
	"cmp"

	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step05-set-and-active/tree"
)

// A Record is the memory of a one-shot timer. It serves many timers in turn.
type Record struct {
	Callback func()
	When     timestamp.Timestamp
	Sequence int64
	Next     *Record // for the pool to use as it likes
}

// An ID names one timer: one use of a record.
type ID struct {
	Record   *Record
	Sequence int64
}

// A Queue holds one-shot timers. It needs no active set, because an id leads
// straight to its record. Only one goroutine may use it.
type Queue struct {
	pool    Pool
	waiting *tree.Set[*Record]
}

// NewQueue returns an empty queue.
func NewQueue() *Queue {
	return &Queue{waiting: tree.New(func(a, b *Record) int {
		return cmp.Or(cmp.Compare(a.When, b.When), cmp.Compare(a.Sequence, b.Sequence))
	})}
}

// Add makes a timer that is due at when.
func (q *Queue) Add(callback func(), when timestamp.Timestamp) ID {
	id := q.pool.Get(callback, when)
	if r := q.pool.Lookup(id); r != nil {
		q.waiting.Insert(r)
	}
	return id
}

// Cancel takes out the timer that id names, if it is still waiting.
func (q *Queue) Cancel(id ID) {
	if r := q.pool.Lookup(id); r != nil {
		q.waiting.Delete(r)
		q.pool.Put(id)
	}
}

// RunNext runs the earliest timer, and reports whether there was one. The record
// is freed first, so a timer that the callback adds can have it.
func (q *Queue) RunNext() bool {
	r, ok := q.waiting.Min()
	if ok {
		callback := r.Callback
		q.Cancel(ID{r, r.Sequence})
		callback()
	}
	return ok
}
