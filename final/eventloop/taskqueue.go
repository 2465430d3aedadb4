package eventloop

// taskQueue is muduo's pendingFunctors_: first in, first out. It is a ring, so
// that it can hand the loop a bounded batch and still reuse its memory.
//
// Sealing it marks the moment that the loop was told to stop. Tasks can still
// be pushed behind the seal, but cannot be taken until it is lifted.
type taskQueue struct {
	ring       []func() // its length is 0 or a power of two
	head, size int
	sealed     bool
	beforeSeal int            // how many tasks are ahead of the seal
	taken      [budget]func() // what take returns; the loop's until the next take
}

func (q *taskQueue) len() int { return q.size }

func (q *taskQueue) push(fn func()) {
	if q.size == len(q.ring) {
		grown := make([]func(), max(2*q.size, budget))
		n := copy(grown, q.ring[q.head:])
		copy(grown[n:], q.ring[:q.head])
		q.ring, q.head = grown, 0
	}
	q.ring[(q.head+q.size)&(len(q.ring)-1)] = fn
	q.size++
}

// take removes and returns some of the oldest tasks: at least one, if it can.
func (q *taskQueue) take() []func() {
	n := min(q.size, budget, len(q.ring)-q.head)
	if q.sealed {
		n = min(n, q.beforeSeal)
		q.beforeSeal -= n
	}
	oldest := q.ring[q.head : q.head+n]
	copy(q.taken[:], oldest)
	clear(oldest)
	q.head, q.size = (q.head+n)&(len(q.ring)-1), q.size-n
	return q.taken[:n]
}

// seal does nothing if the queue is sealed already: the first stop counts.
func (q *taskQueue) seal() {
	if !q.sealed {
		q.sealed, q.beforeSeal = true, q.size
	}
}

func (q *taskQueue) unseal() { q.sealed, q.beforeSeal = false, 0 }
