// Package bucketrules checks what a ring and a wheel both keep true, from a
// snapshot of either.
package bucketrules

import (
	"fmt"
	"strings"
	"testing"

	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/ordertest"
	"example.com/timerlab/final/lessons/11-wheel/buckets"
)

// Fault says which rule is broken, or returns "".
func Fault(s buckets.Snapshot) string {
	ruler := buckets.Ruler{Origin: s.Origin}
	inHeap := map[int]bool{}
	for _, e := range s.Near {
		inHeap[e.Slot] = true
		if tick := ruler.TickOf(e.When); tick > s.Cursor {
			return fmt.Sprintf("slot %d is in the heap, but its tick, %d, is after the cursor, %d", e.Slot, tick, s.Cursor)
		}
	}
	for _, b := range s.Buckets {
		for _, e := range b.Entries {
			where := fmt.Sprintf("slot %d is at level %d, index %d", e.Slot, b.Level, b.Index)
			switch tick := ruler.TickOf(e.When); {
			case inHeap[e.Slot]:
				return where + ", and in the heap too"
			case tick <= s.Cursor:
				return fmt.Sprintf("%s, but the cursor, %d, has reached its tick, %d", where, s.Cursor, tick)
			case ruler.TickOf(b.Start) <= s.Cursor:
				return fmt.Sprintf("%s, which starts at %s: that is not after the cursor, %d", where, ordertest.Show(b.Start), s.Cursor)
			case e.When < b.Start:
				return fmt.Sprintf("%s, which starts at %s, but it is due at %s", where, ordertest.Show(b.Start), ordertest.Show(e.When))
			}
		}
	}
	return ""
}

// place says where the cursor and every entry are, for a test with few of them.
func place(s buckets.Snapshot) string {
	places := []string{fmt.Sprint("cursor ", s.Cursor)}
	for range s.Near {
		places = append(places, "heap")
	}
	for _, b := range s.Buckets {
		for range b.Entries {
			places = append(places, fmt.Sprintf("level %d index %d", b.Level, b.Index))
		}
	}
	return strings.Join(places, ", ")
}

// Has fails the test unless place says want.
func Has(t *testing.T, what string, s buckets.Snapshot, want string) {
	t.Helper()
	if got := place(s); got != want {
		t.Fatalf("%s:\n got %s\nwant %s", what, got, want)
	}
}
