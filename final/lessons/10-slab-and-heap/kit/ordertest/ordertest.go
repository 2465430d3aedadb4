// Package ordertest holds the rules of a queue.Order, for the heap, the ring and
// the wheel.
package ordertest

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/guard"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/rules"
	"example.com/timerlab/final/lessons/10-slab-and-heap/queue"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
)

const ms = time.Millisecond

// At returns the time d after clock.Start, which is when every Order here is made.
func At(d time.Duration) timestamp.Timestamp { return clock.Start.Add(d) }

// Show writes a time as At takes it.
func Show(when timestamp.Timestamp) string {
	if when == timestamp.Never {
		return "never"
	}
	return when.Sub(clock.Start).String()
}

func showEntry(e heap.Entry, ok bool) string {
	if !ok {
		return "nothing"
	}
	return fmt.Sprintf("{When: %s, Seq: %d, Slot: %d}", Show(e.When), e.Seq, e.Slot)
}

// A Rig makes calls on an Order and on a map, and fails the test when they differ.
type Rig struct {
	t       *testing.T
	order   queue.Order
	fault   func() string
	entries map[int]heap.Entry // by slot
	lastSeq uint64
	now     time.Duration
	history guard.History
}

// NewRig takes an empty Order. After each call, fault says what is wrong inside it, or returns "".
func NewRig(t *testing.T, order queue.Order, fault func() string) *Rig {
	return &Rig{t: t, order: order, fault: fault, entries: map[int]heap.Entry{}}
}

// set gives a slot the deadline At(when).
func (r *Rig) set(slot int, when time.Duration) { r.setAt(slot, At(when)) }

func (r *Rig) setAt(slot int, when timestamp.Timestamp) {
	r.lastSeq++
	e := heap.Entry{When: when, Seq: r.lastSeq, Slot: slot}
	r.history.Addf("Set(%s)", showEntry(e, true))
	r.order.Set(e)
	r.entries[slot] = e
	r.check()
}

// remove takes a slot out.
func (r *Rig) remove(slot int) {
	r.history.Addf("Remove(%d)", slot)
	r.order.Remove(slot)
	delete(r.entries, slot)
	r.check()
}

// due asks what is due at At(now), which must not go back.
func (r *Rig) due(now time.Duration) (heap.Entry, bool) {
	r.now = now
	r.history.Addf("Due(%v)", now)
	e, ok := r.order.Due(At(now))
	first, exists := r.first()
	if got, want := showEntry(e, ok), showEntry(first, exists && first.When <= At(now)); got != want {
		r.failf("Due returned %s, want %s", got, want)
	}
	r.check()
	if next := r.order.Next(); !ok && next <= At(now) {
		r.failf("nothing is due, yet Next is %s, so a driver would never sleep", Show(next))
	}
	return e, ok
}

// drain takes out all that is due at At(now), as a pass does.
func (r *Rig) drain(now time.Duration) {
	for {
		e, ok := r.due(now)
		if !ok {
			return
		}
		r.remove(e.Slot)
	}
}

func (r *Rig) first() (heap.Entry, bool) {
	if len(r.entries) == 0 {
		return heap.Entry{}, false
	}
	return slices.MinFunc(slices.Collect(maps.Values(r.entries)), func(a, b heap.Entry) int {
		return cmp.Or(cmp.Compare(a.When, b.When), cmp.Compare(a.Seq, b.Seq))
	}), true
}

func (r *Rig) check() {
	if fault := r.fault(); fault != "" {
		r.failf("%s", fault)
	}
	next := r.order.Next()
	switch first, ok := r.first(); {
	case !ok && next != timestamp.Never:
		r.failf("there is no entry, yet Next is %s, and not timestamp.Never", Show(next))
	case ok && next > first.When:
		r.failf("Next is %s, which is after slot %d's deadline, %s", Show(next), first.Slot, Show(first.When))
	}
}

func (r *Rig) failf(format string, args ...any) {
	r.t.Fatalf("%s\n%v", fmt.Sprintf(format, args...), r.history)
}

// Check runs the rules, each on a new rig.
func Check(t *testing.T, newRig func(*testing.T) *Rig) {
	rule := func(name string, test func(*Rig)) {
		guard.Run(t, name, func(t *testing.T) { test(newRig(t)) })
	}
	rule("an entry is due at its deadline, and stays until it is removed", func(r *Rig) {
		r.due(0)
		r.set(0, 10*ms+500*time.Microsecond)
		r.due(10*ms + 499*time.Microsecond)
		r.due(10*ms + 500*time.Microsecond)
		r.drain(11 * ms)
	})
	rule("entries come by deadline, and then by sequence number", func(r *Rig) {
		for i, when := range []time.Duration{30 * ms, 20 * ms, 20 * ms, 10 * ms, 20 * ms, -ms, 0} {
			r.set(6-i, when)
		}
		r.drain(30 * ms)
	})
	rule("Remove does nothing for a slot with no entry", func(r *Rig) {
		r.remove(5)
		r.set(3, 0)
		r.set(2, 10*ms)
		for _, slot := range []int{0, 4, 3, 3, 2, 2} {
			r.remove(slot)
		}
	})
	rule("Set replaces a slot's entry, with an earlier one or a later", func(r *Rig) {
		r.set(1, 5*ms)
		r.set(2, 20*ms)
		for _, when := range []time.Duration{0, 20 * ms, 2 * ms, 0, time.Second, 20 * ms, 40 * ms} {
			r.set(0, when)
		}
		r.drain(30 * ms)
		r.drain(time.Second)
	})
	rule("Remove from the middle leaves the rest in order", func(r *Rig) {
		// In a heap, 4s fills the hole that 11s leaves under 10s, and has to go up.
		for slot, seconds := range []time.Duration{1, 10, 2, 11, 12, 3, 4} {
			r.set(slot, seconds*time.Second)
		}
		r.remove(3)
		r.drain(time.Minute)
	})
	rule("any deadline works, after any delay of the driver", func(r *Rig) {
		const century = 100 * 365 * 24 * time.Hour
		r.setAt(0, timestamp.Never)
		r.setAt(1, timestamp.Invalid)
		r.set(2, century)
		r.set(3, 64*ms)
		r.drain(0)
		r.drain(century - time.Microsecond)
		r.drain(century)
	})
	guard.Run(t, "random calls agree with a map", func(t *testing.T) {
		// The scripts grow, so that a mistake shows in as short a one as it can.
		for seed := range 30 {
			newRig(t).random(rand.New(rand.NewPCG(11, uint64(seed))), 6*seed)
		}
	})
}

func (r *Rig) random(rng *rand.Rand, calls int) {
	const slots = 24
	for range calls {
		switch kind := rng.IntN(12); {
		case kind == 0:
			r.drain(r.now + rules.Delay(rng))
		case kind < 4:
			r.remove(rng.IntN(slots))
		default:
			r.set(rng.IntN(slots), r.now+rules.Delay(rng))
		}
	}
	r.drain(r.now + time.Hour)
}
