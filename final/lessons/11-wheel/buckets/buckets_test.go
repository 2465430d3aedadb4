package buckets

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"example.com/timerlab/final/lessons/10-slab-and-heap/heap"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/guard"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
)

func add(table *Table, bucket int, slots ...int) {
	for _, slot := range slots {
		table.Add(bucket, heap.Entry{Slot: slot})
	}
}

// holds requires a bucket's list to have these slots, from the front, linked both ways.
func holds(t *testing.T, table *Table, bucket int, want ...int32) {
	t.Helper()
	var got []int32
	prev := int32(none)
	for slot := table.first[bucket]; slot != none && len(got) <= len(want); slot = table.links[slot].next {
		if n, l := table.nodes[slot], table.links[slot]; l.prev != prev || n.bucket != bucket {
			t.Fatalf("slot %d has prev %d and bucket %d, want %d and %d", slot, l.prev, n.bucket, prev, bucket)
		}
		got, prev = append(got, slot), slot
	}
	check.Equal(t, fmt.Sprint("the slots in bucket ", bucket), want, got)
	check.Equal(t, fmt.Sprint("Empty of bucket ", bucket), len(want) == 0, table.Empty(bucket))
}

func TestTableRules(t *testing.T) {
	const size = 130 // two words of the bitmap, and part of a third
	rule := func(name string, test func(*testing.T, *Table)) {
		guard.Run(t, name, func(t *testing.T) { test(t, New(size)) })
	}
	rule("new buckets are empty", func(t *testing.T, table *Table) {
		holds(t, table, 0)
		holds(t, table, size-1)
	})
	rule("Add puts an entry at the front", func(t *testing.T, table *Table) {
		add(table, 7, 9, 0, 4)
		add(table, 0, 1)
		holds(t, table, 7, 4, 0, 9)
		holds(t, table, 0, 1)
	})
	rule("Find points at the entry, and is nil for a slot in no bucket", func(t *testing.T, table *Table) {
		table.Add(7, heap.Entry{When: 10, Seq: 1, Slot: 3})
		table.Find(3).Seq++
		check.Equal(t, "the entry, after a change through Find", &heap.Entry{When: 10, Seq: 2, Slot: 3}, table.Find(3))
		check.Equal(t, "Find of a lower slot that was never added", nil, table.Find(1))
		check.Equal(t, "Find of a higher slot", nil, table.Find(4))
		table.Remove(3)
		check.Equal(t, "Find of a slot that was removed", nil, table.Find(3))
	})
	rule("Add refuses a slot that is in a bucket", func(t *testing.T, table *Table) {
		add(table, 7, 3)
		check.Panics(t, "already in a bucket", func() { add(table, 8, 3) })
	})
	rule("Remove works in the middle, at the front and at the back", func(t *testing.T, table *Table) {
		add(table, 7, 4, 3, 2, 1, 0)
		table.Remove(2)
		holds(t, table, 7, 0, 1, 3, 4)
		table.Remove(0)
		holds(t, table, 7, 1, 3, 4)
		table.Remove(4)
		holds(t, table, 7, 1, 3)
		add(table, 8, 2, 0)
		holds(t, table, 8, 0, 2)
	})
	rule("Remove does nothing for a slot in no bucket", func(t *testing.T, table *Table) {
		add(table, 0, 2, 3)
		for _, slot := range []int{1, 4, 3, 3} {
			table.Remove(slot)
		}
		holds(t, table, 0, 2)
	})
	rule("Lowest follows the buckets as they fill and empty", func(t *testing.T, table *Table) {
		inUse := []int{0, 5, 5, 63, 64, 100, size - 1}
		for slot, bucket := range inUse {
			add(table, bucket, slot)
		}
		for slot, want := range inUse {
			if got, ok := table.Lowest(); got != want || !ok {
				t.Fatalf("with entries in buckets %v, Lowest returned %d, %t", inUse[slot:], got, ok)
			}
			table.Remove(slot)
		}
		_, ok := table.Lowest()
		check.Equal(t, "Lowest finds a bucket, when all are empty", false, ok)
	})
	rule("All goes on when its entry is moved, and stops at a break", func(t *testing.T, table *Table) {
		add(table, 7, 3, 2, 1, 0)
		var seen []int
		for e := range table.All(7) {
			if slices.Contains(seen, e.Slot) {
				t.Fatalf("All yielded slot %d again, after %v", e.Slot, seen)
			}
			seen = append(seen, e.Slot)
			table.Remove(e.Slot)
			table.Add(7+e.Slot%2, e)
		}
		check.Equal(t, "slots yielded, while each moves to bucket 7 or 8", []int{0, 1, 2, 3}, seen)
		for range table.All(7) {
			break
		}
	})
}

func TestRuler(t *testing.T) {
	guard.Run(t, "a tick starts on a whole millisecond from the origin", func(t *testing.T) {
		r := Ruler{Origin: clock.Start + 300}
		check.Equal(t, "StartOf(5), from the origin", 5*Tick, r.StartOf(5).Sub(r.Origin))
		check.Equal(t, "the tick at 5ms", 5, r.TickOf(r.Origin.Add(5*Tick)))
		check.Equal(t, "the tick just before 5ms", 4, r.TickOf(r.Origin.Add(5*Tick-time.Microsecond)))
		check.Equal(t, "the tick an hour before the origin", 0, r.TickOf(r.Origin.Add(-time.Hour)))
		// A time.Duration holds only 292 years.
		last := r.StartOf(r.TickOf(timestamp.Never))
		check.Equal(t, "from the start of Never's tick to Never", 507, timestamp.Never-last)
	})
}
