package leases_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	leases "example.com/timerlab/exercises/practice/09a-leases"
	"example.com/timerlab/exercises/practice/internal/crowd"
	"example.com/timerlab/exercises/practice/internal/diary"
	"example.com/timerlab/exercises/practice/internal/interleave"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const s = time.Second

type rig struct {
	*leases.Table
	*diary.Diary
	clock *clock.Manual
}

func newRig(t *testing.T, lock *interleave.Lock) rig {
	c := clock.NewManual()
	return rig{leases.New(c, lock), diary.New(t, c.Elapsed), c}
}

// runOut notes each holder that expires in the next minute. It passes over blank
// names, which are another test's business.
func (r rig) runOut() {
	for range 60 {
		r.clock.Advance(s)
		for _, holder := range r.Expired() {
			if holder != "" {
				r.Note("%s expires", holder)
			}
		}
	}
}

//timerlab:core
func TestExpiredReturnsTheHoldersAndNothingElse(t *testing.T) {
	r := newRig(t, interleave.NewLock(t))
	r.Grant("b", 2*s)
	r.Grant("a", 1*s)
	r.Grant("", 3*s)
	r.clock.Advance(2 * s)
	check.Equal(t, "a and b are due (rule 1): Expired", []string{"a", "b"}, r.Expired())
	check.Equal(t, "nothing more is due (rule 1): Expired", nil, r.Expired())
	r.clock.Advance(s)
	check.Equal(t, "a holder whose name is empty is due (rule 1): Expired", []string{""}, r.Expired())
}

func TestExtendMovesTheDeadline(t *testing.T) {
	r := newRig(t, interleave.NewLock(t))
	a, b, c := r.Grant("a", 10*s), r.Grant("b", 20*s), r.Grant("c", 30*s)
	r.clock.Advance(s)
	check.Equal(t, "a lease that is held can be extended (rule 2): Extend by 15s, 0s and -25s",
		[]bool{true, true, true}, []bool{a.Extend(15 * s), b.Extend(0), c.Extend(-25 * s)})
	r.runOut()
	r.Want("leases of 10s, 20s and 30s are extended by 15s, 0s and -25s (rule 2)",
		"c expires at 5s", "b expires at 20s", "a expires at 25s")
}

//timerlab:core
func TestADeadLeaseSaysSo(t *testing.T) {
	r := newRig(t, interleave.NewLock(t))
	dead := map[string]*leases.Lease{"expired": r.Grant("a", 0), "revoked": r.Grant("b", s)}
	r.Expired()
	check.Equal(t, "a lease that is held can be revoked: Revoke", true, dead["revoked"].Revoke())
	var succeeded []string
	for _, state := range []string{"expired", "revoked"} {
		for _, extra := range []time.Duration{0, s} {
			if dead[state].Extend(extra) {
				succeeded = append(succeeded, fmt.Sprintf("Extend(%v) when %s", extra, state))
			}
		}
		if dead[state].Revoke() {
			succeeded = append(succeeded, "Revoke when "+state)
		}
	}
	check.Equal(t, "a dead lease reports false (rule 3): the calls that reported true", nil, succeeded)
	r.runOut()
	r.Want("a dead lease stays dead (rule 3)")
}

func TestTwoExtensionsAddUp(t *testing.T) {
	interleave.Each(t, func(lock *interleave.Lock) {
		r := newRig(t, lock)
		a := r.Grant("a", 10*s)
		lock.During("Extend", func() { a.Extend(s) }, func() { a.Extend(20 * s) })
		r.runOut()
		r.Want("a lease of 10s is extended by 20s in the middle of an extension by 1s (rule 4)", "a expires at 31s")
	})
}

func TestAnExtensionCannotUndoARevoke(t *testing.T) {
	interleave.Each(t, func(lock *interleave.Lock) {
		r := newRig(t, lock)
		a := r.Grant("a", 10*s)
		lock.During("Extend", func() { a.Extend(s) }, func() { r.Note("Revoke = %v", a.Revoke()) })
		r.runOut()
		r.Want("a lease is revoked in the middle of an extension (rule 4)", "Revoke = true at 0s")
	})
}

func TestEveryMethodTakesTheLock(t *testing.T) {
	for _, name := range []string{"Grant", "Expired", "Extend", "Revoke"} {
		lock := interleave.NewLock(t)
		r := newRig(t, lock)
		a := r.Grant("a", 0)
		lock.During(name, map[string]func(){
			"Grant":   func() { r.Grant("b", s) },
			"Expired": func() { r.Expired() },
			"Extend":  func() { a.Extend(s) },
			"Revoke":  func() { a.Revoke() },
		}[name], func() {})
	}
}

func TestThereMayBeAnyNumberOfLeases(t *testing.T) {
	r := newRig(t, interleave.NewLock(t))
	for i := range crowd.Size {
		r.Grant(strconv.Itoa(i), s)
	}
	for range crowd.Lifetime {
		r.Grant("a visitor", s).Revoke()
	}
	r.clock.Advance(time.Minute)
	var expired crowd.Roll
	for _, holder := range r.Expired() {
		i, _ := strconv.Atoi(holder)
		expired.Add(i)
	}
	slices.Sort(expired)
	expired.Want(t, "many leases share a deadline, and many more with it are revoked (rules 1 and 5): the holders that one Expired returns", crowd.All())
}

func TestItAgreesWithAMapOfDeadlines(t *testing.T) {
	model.CheckSideBySide(t, 400, "rule 5", func(run *model.Run) {
		r, unit := newRig(t, interleave.NewLock(t)), model.Micros(run, time.Microsecond, model.Year)
		var all []*leases.Lease
		held := map[string]time.Duration{} // a holder is named after its place in all
		grant := func() {
			holder, period := strconv.Itoa(len(all)), run.Times(0, 3, unit)
			run.Did("Grant(%s, %v)", holder, period)
			all, held[holder] = append(all, r.Grant(holder, period)), r.clock.Elapsed()+period
		}
		grant()
		run.Mix(grant, grant, func() {
			i, extra := run.IntN(len(all)), run.Times(-1, 2, unit)
			run.Did("Extend %d by %v", i, extra)
			_, alive := held[strconv.Itoa(i)]
			check.Equal(t, "rules 2 and 3: Extend", alive, all[i].Extend(extra))
			if alive {
				held[strconv.Itoa(i)] += extra
			}
		}, func() {
			i := run.IntN(len(all))
			run.Did("Revoke %d", i)
			_, alive := held[strconv.Itoa(i)]
			check.Equal(t, "rule 3: Revoke", alive, all[i].Revoke())
			delete(held, strconv.Itoa(i))
		}, func() {
			r.clock.Advance(run.Times(0, 2, unit))
			got := r.Expired()
			run.Did("at %v, Expired = %q", r.clock.Elapsed(), got)
			// Equal deadlines may come in any order.
			check.Equal(t, "rule 1: the holders are in order of deadline", true,
				slices.IsSortedFunc(got, func(a, b string) int { return cmp.Compare(held[a], held[b]) }))
			var due []string
			for _, holder := range slices.Sorted(maps.Keys(held)) {
				if held[holder] <= r.clock.Elapsed() {
					due = append(due, holder)
					delete(held, holder)
				}
			}
			check.Equal(t, "rules 1 and 2: the holders, by name", due, slices.Sorted(slices.Values(got)))
		})
	})
}

//timerlab:core
//timerlab:race
func TestAnyTwoCallsMayOverlap(t *testing.T) {
	interleave.Pairs(t, func(lock sync.Locker) interleave.Scene {
		c := clock.NewManual()
		table := leases.New(c, lock)
		a := table.Grant("a", 0)
		var reported [5]bool
		var expired [2][]string
		return interleave.Scene{
			Calls: map[string]func(){
				"Grant b":       func() { table.Grant("b", 5*s) },
				"Grant c":       func() { table.Grant("c", 6*s) },
				"Extend by 1s":  func() { reported[0] = a.Extend(s) },
				"Extend by 2s":  func() { reported[1] = a.Extend(2 * s) },
				"Extend by 0s":  func() { reported[4] = a.Extend(0) },
				"Revoke":        func() { reported[2] = a.Revoke() },
				"Revoke again":  func() { reported[3] = a.Revoke() },
				"Expired":       func() { expired[0] = table.Expired() },
				"Expired again": func() { expired[1] = table.Expired() },
			},
			Outcome: func() string {
				var later [][]string
				for range 7 {
					later = append(later, table.Expired())
					c.Advance(s)
				}
				return fmt.Sprintf("Extend and Revoke report %v and Expired %v; then, second by second, %v expire", reported, expired, later)
			},
		}
	})
}
