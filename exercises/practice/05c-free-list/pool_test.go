package freelist_test

import (
	"fmt"
	"runtime"
	"testing"

	freelist "example.com/timerlab/exercises/practice/05c-free-list"
	"example.com/timerlab/exercises/practice/internal/crowd"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
)

const when = clock.Start

func get(t *testing.T, p *freelist.Pool) freelist.ID {
	t.Helper()
	id := p.Get(func() {}, when)
	check.Equal(t, "rule 1: the id from Get points at a record", true, id.Record != nil)
	return id
}

// A verdict is what Lookup and then Put made of an id.
type verdict struct{ Found, Freed bool }

var live, dead = verdict{true, true}, verdict{false, false}

func put(t *testing.T, rule string, p *freelist.Pool, id freelist.ID, want verdict) {
	t.Helper()
	found := p.Lookup(id) != nil
	check.Equal(t, rule, want, verdict{found, p.Put(id)})
}

func TestGetFillsInARecord(t *testing.T) {
	type contents struct{ Found, RightCallback, RightWhen, SameSequenceAsID bool }
	var p freelist.Pool
	for i, use := range []string{"a new record", "a record used again"} {
		ran, due := false, when.AddSeconds(float64(i))
		id := p.Get(func() { ran = true }, due)
		var got contents
		if r := p.Lookup(id); r != nil {
			if r.Callback != nil {
				r.Callback()
			}
			got = contents{r == id.Record, ran, r.When == due, r.Sequence == id.Sequence}
		}
		check.Equal(t, "rule 1: Lookup returns the record that Get filled in: "+use, contents{true, true, true, true}, got)
		put(t, "rule 1: Put frees a timer: "+use, &p, id, live)
	}
}

//timerlab:core
func TestFreedRecordsAreUsedAgain(t *testing.T) {
	var p freelist.Pool
	ids := []freelist.ID{get(t, &p), get(t, &p), get(t, &p), get(t, &p)}
	state := map[*freelist.Record]string{ids[0].Record: "in use"}
	for _, id := range ids[1:] {
		p.Put(id)
		state[id.Record] = "freed"
	}
	// Two collections would empty a sync.Pool. They must not empty a free list.
	runtime.GC()
	runtime.GC()
	var got []string
	for range 5 {
		r := get(t, &p).Record
		if state[r] == "" {
			state[r] = "new"
		}
		got = append(got, state[r])
		state[r] = "in use"
	}
	check.Equal(t, "rule 2: freed records come first: what five Gets return, after four Gets, three Puts and garbage collection",
		[]string{"freed", "freed", "freed", "new", "new"}, got)
}

func TestAFreedIDIsDeadAtOnce(t *testing.T) {
	var p freelist.Pool
	put(t, "rule 3: the zero ID names nothing", &p, freelist.ID{}, dead)
	a, b := get(t, &p), get(t, &p)
	put(t, "rule 3: the zero ID names nothing, in a pool that is in use", &p, freelist.ID{}, dead)
	put(t, "rule 1: Put frees a timer", &p, a, live)
	put(t, "rule 1: Put frees a timer", &p, b, live)
	put(t, "rule 3: a freed id is dead while its record is free: the pool's first id", &p, a, dead)
	put(t, "rule 3: a freed id is dead while its record is free: the pool's second id", &p, b, dead)
}

//timerlab:core
func TestAnOldIDDoesNotTouchTheNewTimer(t *testing.T) {
	var p freelist.Pool
	var old []freelist.ID
	for range 4 {
		id := get(t, &p)
		for _, o := range old {
			put(t, "rule 3: a freed id stays dead when its record is used again", &p, o, dead)
		}
		put(t, "rule 3: an old id does not touch the record's new timer: the new id", &p, id, live)
		old = append(old, id)
	}
}

func TestEqualDeadlinesRunFirstInFirstOut(t *testing.T) {
	q := freelist.NewQueue()
	var ran []string
	var last freelist.ID
	add := func(name string) freelist.ID {
		id := q.Add(func() { ran = append(ran, name) }, when)
		check.Equal(t, "rule 1: the id from Get points at a record", true, id.Record != nil)
		if last.Record != nil {
			check.Equal(t, fmt.Sprintf("rule 4: each Sequence is larger than the last: %d, after %d", id.Sequence, last.Sequence),
				true, id.Sequence > last.Sequence)
		}
		last = id
		return id
	}
	a := add("A")
	add("B")
	q.Cancel(a)
	add("C")
	q.Cancel(a)
	add("D")
	for range 5 {
		q.RunNext()
	}
	check.Equal(t, "rules 3 and 4: the callbacks, after add A, add B, cancel A, add C, cancel A again, add D, all with one deadline",
		[]string{"B", "C", "D"}, ran)
}

func TestAFreeRecordLetsGoOfItsCallback(t *testing.T) {
	var p freelist.Pool
	id := get(t, &p)
	p.Put(id)
	check.Equal(t, "rule 5: a free record's Callback is nil", true, id.Record.Callback == nil)
}

func TestAGrownPoolAllocatesNothing(t *testing.T) {
	var p freelist.Pool
	var ids [crowd.Size]freelist.ID
	callback := func() {}
	put(t, "rule 1: Put frees a timer", &p, get(t, &p), live)
	// AllocsPerRun makes one run that it does not count, in which the pool grows.
	allocations := testing.AllocsPerRun(20, func() {
		for i := range ids {
			ids[i] = p.Get(callback, when)
		}
		for _, id := range ids {
			p.Lookup(id)
			p.Put(id)
		}
	})
	check.Equal(t, fmt.Sprintf("rules 6 and 7: a grown pool allocates nothing: allocations in a round of %d timers", len(ids)), 0, int(allocations))
}

func TestARecordMayServeAnyNumberOfTimers(t *testing.T) {
	var p freelist.Pool
	first := get(t, &p)
	put(t, "rule 1: Put frees a timer", &p, first, live)
	last := first
	for i := range crowd.Lifetime {
		id := p.Get(func() {}, when)
		if id.Sequence <= last.Sequence {
			t.Fatalf("rules 4 and 7: each Sequence is larger than the last: after %d timers, %d follows %d", i+1, id.Sequence, last.Sequence)
		}
		if p.Lookup(first) != nil {
			t.Fatalf("rules 3 and 7: a freed id stays dead: after %d timers, Lookup finds the first again", i+1)
		}
		p.Put(id)
		last = id
	}
}

func TestItAgreesWithAListOfIDs(t *testing.T) {
	model.CheckSideBySide(t, 300, "rule 7", func(r *model.Run) {
		var p freelist.Pool
		ids := []freelist.ID{{}} // every id so far, after the zero one
		inUse, free := map[*freelist.Record]freelist.ID{}, map[*freelist.Record]bool{}
		r.Mix(func() {
			due := model.Between(r, timestamp.Earliest, timestamp.Never)
			r.Did("Get, which gives id %d", len(ids))
			id := p.Get(func() {}, due)
			check.Equal(t, "rule 1: Lookup finds the record, filled in", true,
				id.Record != nil && p.Lookup(id) == id.Record && id.Record.When == due && id.Record.Sequence == id.Sequence)
			check.Equal(t, "rule 2: the record was in use", false, inUse[id.Record].Record != nil)
			check.Equal(t, "rule 2: the record is a freed one", len(free) > 0, free[id.Record])
			check.Equal(t, "rule 4: the Sequence is larger than the last", true, len(ids) == 1 || id.Sequence > ids[len(ids)-1].Sequence)
			ids, inUse[id.Record] = append(ids, id), id
			delete(free, id.Record)
		}, func() {
			i := r.IntN(len(ids))
			r.Did("Lookup and Put id %d", i)
			if id := ids[i]; i == 0 || inUse[id.Record] != id {
				put(t, "rule 3", &p, id, dead)
			} else {
				put(t, "rule 1", &p, id, live)
				check.Equal(t, "rule 5: a free record's Callback is nil", true, id.Record.Callback == nil)
				free[id.Record] = true
				delete(inUse, id.Record)
			}
		})
	})
}
