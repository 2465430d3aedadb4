package eventloop

// taskBudget is how many tasks a turn runs, out of a crowd. It is large enough
// that the poll between two turns costs next to nothing a task.
const taskBudget = 256

// taskQueue is muduo's pendingFunctors_: first in, first out. It is a ring, so
// that it can hand the loop a part of the tasks and still reuse its memory.
//
// Sealing it marks the moment that the loop was told to stop. Tasks can still
// be pushed behind the seal, but cannot be taken until it is lifted.
type taskQueue struct {
	ring       []func() // its length is 0 or a power of two
	head, size int
	sealed     bool
	beforeSeal int      // how many tasks are ahead of the seal
	left       int      // how many the last take left behind
	taken      []func() // what take returns; the loop's until the next take
}

func (q *taskQueue) len() int { return q.size }

func (q *taskQueue) push(fn func()) {
	if q.size == len(q.ring) {
		grown := make([]func(), max(2*q.size, taskBudget))
		n := copy(grown, q.ring[q.head:])
		copy(grown[n:], q.ring[:q.head])
		q.ring, q.head = grown, 0
	}
	q.ring[(q.head+q.size)&(len(q.ring)-1)] = fn
	q.size++
}

// take removes and returns some of the oldest tasks: at least one, if it can.
// While there is a backlog it also makes up for those that came since the last
// take, so that the backlog shrinks however fast they come.
func (q *taskQueue) take() []func() {
	n := taskBudget
	if q.left > 0 {
		n += q.size - q.left
	}
	n = min(n, q.size)
	if q.sealed {
		n = min(n, q.beforeSeal)
		q.beforeSeal -= n
	}
	q.taken = q.taken[:0]
	for len(q.taken) < n { // Twice, if they wrap around the ring's end.
		end := min(q.head+n-len(q.taken), len(q.ring))
		oldest := q.ring[q.head:end]
		q.taken = append(q.taken, oldest...)
		clear(oldest)
		q.head = end & (len(q.ring) - 1)
	}
	q.size -= n
	q.left = q.size
	return q.taken
}

// seal does nothing if the queue is sealed already: the first stop counts.
func (q *taskQueue) seal() {
	if !q.sealed {
		q.sealed, q.beforeSeal = true, q.size
	}
}

func (q *taskQueue) unseal() { q.sealed, q.beforeSeal = false, 0 }
