package core

import (
	"math"
	"sync"
)

// pass is one sweep over the timers that were due when it began.
type pass struct {
	end     uint64 // 1 ns after the pass's time; 0 between passes
	driving bool   // a goroutine is in drive
}

// job is one claimed run of a timer.
type job struct {
	id     ID
	fn     func()
	tick   func(missed int) bool // in place of fn, for a ticker
	missed int
	stop   bool // the ticker asked to stop
}

func (j *job) run() {
	if j.fn != nil {
		j.fn()
	} else {
		j.stop = !j.tick(j.missed)
	}
}

// guard is the lock around a Queue, if it has one.
type guard struct{ mu *sync.Mutex }

func (g guard) lock() {
	if g.mu != nil {
		g.mu.Lock()
	}
}

func (g guard) unlock() {
	if g.mu != nil {
		g.mu.Unlock()
	}
}

// refileCost is what refiling one block counts against a budget, in callbacks.
const refileCost = 16

// RunExpired runs the timers that are due at now, and returns how many ran.
func (q *Queue) RunExpired(now Time) int { return q.drive(guard{}, now, math.MaxInt, nil) }

// drive continues the open pass, or opens one at now. It returns the number of
// runs started, once the pass is over or about budget callbacks' worth of work
// is done. If handOff is not nil it takes each job, to run and finish later.
func (q *Queue) drive(g guard, now Time, budget int, handOff func(job)) (started int) {
	g.lock()
	if q.pass.driving {
		g.unlock()
		panic("timer: RunExpired called while another is under way")
	}
	q.pass.driving = true
	if q.pass.end == 0 {
		q.settle()
		q.pass.end = min(now.ns, horizon) + 1
	}

	var j job
	inCallback := false
	defer func() {
		if inCallback { // It panicked, or called runtime.Goexit.
			g.lock()
			q.finish(&j)
			q.endPass()
		}
		q.pass.driving = false
		g.unlock()
	}()

	for now := q.pass.end - 1; budget > 0; {
		if q.journal.len != 0 {
			q.settle()
		}
		switch first := q.first(); {
		case first.when <= min(now, q.wheel.cursor):
			// All that is still parked lies beyond the cursor, so this is
			// the earliest timer anywhere.
			q.claim(&j, first.slot, now)
			started++
			budget--
			inCallback = true
			g.unlock()
			if handOff != nil {
				handOff(j)
				j = job{}
			} else {
				j.run()
			}
			g.lock()
			inCallback = false
			q.finish(&j)
		case q.wheel.cursor < now:
			if p, ok := q.wheel.advance(now); ok {
				q.refile(p)
				budget -= refileCost
				g.unlock() // Let other goroutines in between blocks.
				g.lock()
			}
		default:
			q.endPass()
			return started
		}
	}
	return started
}

// claim starts a run of the earliest timer. A repeater is re-armed here, before
// its callback, so cancelling it from the callback needs no special case.
func (q *Queue) claim(j *job, slot uint32, now uint64) {
	n := q.nodes.at(slot)
	j.id, j.fn, j.stop = makeID(slot, n.id), n.fn, false
	if n.place == inHeap {
		q.heap.remove(&q.nodes, 0)
	}
	n.place = nowhere // An entry in the lane goes stale with the seq, below.
	if n.flags&repeats == 0 {
		n.seq = 0
		q.pending--
		return
	}
	interval := uint64(n.delay)
	missed := (now - n.when) / interval
	q.move(slot, n, addSaturating(n.when+missed*interval, interval))
	if n.flags&ticker != 0 {
		j.tick, j.missed = q.tickers[slot], int(min(missed, math.MaxInt))
	}
}

// finish frees a timer whose callback has returned, unless it is to run again.
func (q *Queue) finish(j *job) {
	if j.stop {
		q.Cancel(j.id)
	} else if n := q.nodes.find(j.id); n != nil && n.seq == 0 {
		// It is not pending again, so it is spent.
		q.release(j.id.slot, n)
	}
}

// endPass lets the timers that it held back be due.
func (q *Queue) endPass() {
	q.settle()
	q.pass.end = 0
	for q.wheel.buckets[held].newest != nil {
		q.refile(held)
	}
}

// refile moves the oldest block of bucket p's timers to where they now belong.
func (q *Queue) refile(p place) {
	slots := q.wheel.takeBlock(q.wheel.buckets[p].newest.next)
	// Read all the keys first. This loop is short, so the processor runs ahead
	// and waits for many cache misses at once.
	entries := q.scratch[:len(slots)]
	for i, slot := range slots {
		n := q.nodes.at(slot)
		entries[i] = entry{n.when, n.seq, slot}
	}
	for _, e := range entries {
		n := q.nodes.at(e.slot)
		if n.place = q.wheel.placeFor(e.when); n.place != inHeap {
			n.pos = q.wheel.push(n.place, e.slot, e.when)
		} else if q.lane.insert(e) {
			n.place = inLane
		} else {
			q.heap.push(&q.nodes, e)
		}
	}
}
