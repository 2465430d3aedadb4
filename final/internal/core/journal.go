package core

const journalSize = 64

// journal lists the slots whose timers have changed since they were last filed.
//
// Add, cancel and move only change the node and make a note here. With a
// million timers the node is a cache miss, and the containers would be two more,
// each waiting for the last. Settling a batch lets those overlap. It also files
// a timer once however often it moved, and not at all if it was soon cancelled.
//
// Whatever reads the containers settles first, so the lag is never seen.
type journal struct {
	len   uint
	slots [journalSize]uint32
}

func (j *journal) note(slot uint32, n *node) {
	if !n.inJournal {
		n.inJournal = true
		j.slots[j.len%journalSize] = slot
		j.len++
	}
}

func (q *Queue) settleIfFull() {
	if q.journal.len == journalSize {
		q.settle()
	}
}

// settle takes each noted slot from where it was, and puts it where it belongs.
func (q *Queue) settle() {
	for _, slot := range q.journal.slots[:q.journal.len] {
		n := q.nodes.at(slot)
		n.inJournal = false
		if n.place == inHeap {
			q.heap.remove(&q.nodes, int(n.pos))
		} else if n.place >= held {
			if b := q.wheel.remove(n.pos); b != nil {
				q.wheel.giveUp(&q.nodes, b)
			}
		}
		if n.seq == 0 {
			n.place = nowhere
			continue
		}
		n.place = q.wheel.placeFor(n.when)
		if n.when < q.pass.end {
			n.place = held // It is due already, but came too late for this pass.
		}
		if n.place == inHeap {
			q.heap.push(&q.nodes, entry{n.when, n.seq, slot})
		} else {
			// This is wheel.push, which is too big for the compiler to inline.
			k := &q.wheel.buckets[n.place]
			if k.isFull() {
				q.wheel.addBlock(n.place, n.when)
			}
			n.pos = k.put(slot, n.when)
		}
	}
	q.journal.len = 0
}
