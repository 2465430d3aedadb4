package canceling_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	canceling "example.com/timerlab/exercises/practice/06a-canceling-set"
	"example.com/timerlab/exercises/practice/internal/crowd"
	"example.com/timerlab/exercises/practice/internal/diary"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step05-set-and-active/timerset"
)

func wantIDs(t *testing.T, rule string, c *canceling.Canceling, want ...timerset.ID) {
	t.Helper()
	for _, asking := range []string{"Has finds", "Has finds the second time"} {
		var got []timerset.ID
		for id := range timerset.ID(10) {
			if c.Has(id) {
				got = append(got, id)
			}
		}
		check.Equal(t, rule+": the ids that "+asking, want, got)
	}
	check.Equal(t, rule+": Len", len(want), c.Len())
}

// holdsTimers reports whether a value of this type has a place for a timer.
func holdsTimers(typ reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[typ] {
		return false
	}
	seen[typ] = true
	switch typ.Kind() {
	case reflect.Map:
		return holdsTimers(typ.Key(), seen) || holdsTimers(typ.Elem(), seen)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return holdsTimers(typ.Elem(), seen)
	case reflect.Struct:
		for field := range typ.Fields() {
			if holdsTimers(field.Type, seen) {
				return true
			}
		}
	}
	return typ == reflect.TypeFor[timer.Timer]()
}

//timerlab:core
func TestTheSetHoldsNoTimers(t *testing.T) {
	var got []string
	for field := range reflect.TypeFor[canceling.Canceling]().Fields() {
		if holdsTimers(field.Type, map[reflect.Type]bool{}) {
			got = append(got, field.Name+" "+field.Type.String())
		}
	}
	check.Equal(t, "a set needs only ids (rule 1): the fields that can hold a timer", nil, got)

	var c canceling.Canceling
	c.Begin()
	c.Note(1)
	wantIDs(t, "the zero Canceling is ready to use (rule 1)", &c, 1)
}

func TestABatchRemembersEachIDOnce(t *testing.T) {
	var c canceling.Canceling
	c.Begin()
	c.Note(7)
	c.Note(3)
	c.Note(7)
	wantIDs(t, "7, 3 and 7 were noted in a batch (rule 2)", &c, 3, 7)
}

func TestOnlyTheRunningBatchIsRemembered(t *testing.T) {
	var c canceling.Canceling
	for id := range timerset.ID(3) {
		c.Note(9)
		wantIDs(t, "a Note outside a batch does nothing (rule 3)", &c)
		c.Begin()
		c.Note(id + 1)
		wantIDs(t, "a batch remembers its own cancel (rule 2)", &c, id+1)
		c.End()
		wantIDs(t, "End forgets every id (rule 4)", &c)
	}
}

func TestCancelledRepeatersStayAway(t *testing.T) {
	q, d := canceling.NewQueue(), diary.New(t, nil)
	var a, b *timer.Timer
	a = timer.New(d.Func("a", func() {
		q.Cancel(timerset.IDOf(a))
		q.Cancel(timerset.IDOf(b))
	}), clock.Start, time.Second)
	b = timer.New(d.Func("b"), clock.Start, time.Second)
	q.Add(a)
	q.Add(b)
	q.Add(timer.New(d.Func("c"), clock.Start, time.Second))
	q.RunExpired(clock.Start)
	q.RunExpired(clock.Start.Add(time.Second))
	d.Want("in the first of two batches, repeater a cancels itself and b, but not c (rule 2)", "a", "c", "c")
}

func TestTheSetKeepsItsMemory(t *testing.T) {
	for _, batches := range []struct{ count, cancels int }{{20, 50}, {2, crowd.Size}} {
		var c canceling.Canceling
		noted := 0
		allocations := testing.AllocsPerRun(batches.count, func() {
			c.Begin()
			for id := range timerset.ID(batches.cancels) {
				c.Note(id + 1)
			}
			noted = c.Len()
			c.End()
		})
		check.Equal(t, fmt.Sprintf("%d ids were noted in a batch (rules 2 and 6): Len", batches.cancels), batches.cancels, noted)
		check.Equal(t, fmt.Sprintf("the set keeps its memory (rule 5): allocations in each batch of %d after the first", noted), 0, allocations)
	}
}

func TestThereMayBeAnyNumberOfCancelsAndBatches(t *testing.T) {
	var c canceling.Canceling
	c.Begin()
	c.Note(1)
	c.End()
	for batch := range crowd.Lifetime {
		c.Begin()
		c.Note(2)
		if c.Has(1) || !c.Has(2) {
			t.Fatalf("a batch has only its own ids (rules 2, 4 and 6): in batch %d, Has is %v for the first batch's and %v for its own", batch+2, c.Has(1), c.Has(2))
		}
		c.End()
	}

	c.Begin()
	for _, i := range crowd.Even() {
		c.Note(timerset.ID(i + 1))
	}
	var found crowd.Roll
	for i := range crowd.Size {
		if c.Has(timerset.ID(i + 1)) {
			found.Add(i)
		}
	}
	found.Want(t, "a batch may have any number of cancels (rules 2 and 6): the ids that Has finds", crowd.Even())
}

func TestItAgreesWithAList(t *testing.T) {
	model.CheckSideBySide(t, 300, "rule 6", func(r *model.Run) {
		ids := []timerset.ID{0, 1, model.Between[timerset.ID](r, 2, math.MaxInt64), model.Between[timerset.ID](r, 2, math.MaxInt64)}
		var c canceling.Canceling
		var noted []timerset.ID
		running := false
		for range r.Steps {
			switch id := model.OneOf(r, ids...); {
			case r.IntN(3) > 0:
				r.Did("Note(%d)", id)
				c.Note(id)
				if running && !slices.Contains(noted, id) {
					noted = append(noted, id)
				}
			case running:
				r.Did("End")
				c.End()
				running, noted = false, nil
			default:
				r.Did("Begin")
				c.Begin()
				running = true
			}
			id := model.OneOf(r, ids...)
			check.Equal(t, fmt.Sprintf("rules 2 to 4: Has(%d)", id), slices.Contains(noted, id), c.Has(id))
			check.Equal(t, "rules 2 to 4: Len", len(noted), c.Len())
		}
	})
}
