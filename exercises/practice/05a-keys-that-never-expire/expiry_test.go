package expiry_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	expiry "example.com/timerlab/exercises/practice/05a-keys-that-never-expire"
	"example.com/timerlab/exercises/practice/internal/crowd"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
)

// A script is an index that remembers what was done to it, for failures to show.
type script struct {
	t     *testing.T
	rule  string
	index *expiry.Index
	done  []string
}

func begin(t *testing.T, rule string) *script {
	return &script{t: t, rule: rule, index: expiry.New()}
}

// Times are in microseconds from clock.Start.
func at(micros int) timestamp.Timestamp {
	return clock.Start.Add(time.Duration(micros) * time.Microsecond)
}

// did notes a call, and returns the story so far.
func (s *script) did(format string, args ...any) string {
	s.done = append(s.done, fmt.Sprintf(format, args...))
	return s.rule + ": the result of the last call in " + strings.Join(s.done, ", ")
}

func (s *script) set(key string, deadline int) {
	s.did("Set(%s, %d)", key, deadline)
	s.index.Set(key, at(deadline))
}

func (s *script) delete(key string, want bool) {
	s.t.Helper()
	check.Equal(s.t, s.did("Delete(%s)", key), want, s.index.Delete(key))
}

func (s *script) expire(now int, want ...string) {
	s.t.Helper()
	check.Equal(s.t, s.did("Expire(%d)", now), want, s.index.Expire(at(now)))
}

func TestAKeyExpiresExactlyAtItsDeadline(t *testing.T) {
	s := begin(t, "rule 1: a key expires at its deadline")
	s.set("b", 20)
	s.set("a", 10)
	s.set("c", 21)
	s.expire(9)
	s.expire(20, "a", "b")
	s.index.Set("z", timestamp.Never)
	check.Equal(t, s.did("Set(z, Never), Expire(Never)"), []string{"c", "z"}, s.index.Expire(timestamp.Never))
}

func TestKeysMayShareADeadline(t *testing.T) {
	s := begin(t, "rule 2: equal deadlines come out in the order they were set")
	s.set("m", 10)
	s.set("z", 10)
	s.set("a", 10)
	s.expire(11, "m", "z", "a")
}

func TestAKeySetAgainGoesToTheBack(t *testing.T) {
	s := begin(t, "rule 2: equal deadlines come out in the order they were last set")
	s.set("a", 10)
	s.set("b", 10)
	s.set("c", 10)
	s.set("a", 10)
	s.expire(11, "b", "c", "a")
}

func TestSetReplacesTheDeadline(t *testing.T) {
	s := begin(t, "rule 3: the old deadline no longer counts")
	s.set("a", 10)
	s.set("b", 40)
	s.set("a", 30)
	s.set("b", 20)
	s.expire(25, "b")
	s.expire(50, "a")
}

func TestDeleteTakesOutOnlyItsKey(t *testing.T) {
	s := begin(t, "rule 4: Delete takes out its key and no other")
	s.set("a", 10)
	s.set("b", 10)
	s.delete("b", true)
	s.delete("b", false)
	s.expire(11, "a")
	s.delete("a", false)
}

func TestThereMayBeAnyNumberOfKeysAndCalls(t *testing.T) {
	index := expiry.New()
	for i := range crowd.Size {
		index.Set(strconv.Itoa(i), at(10))
		for range crowd.Lifetime/crowd.Size + 1 {
			index.Set("a busy key", at(20))
		}
	}
	var expired crowd.Roll
	for _, key := range index.Expire(at(15)) {
		i, _ := strconv.Atoi(key)
		expired.Add(i)
	}
	expired.Want(t, "rules 1, 2 and 6: many keys share a deadline, with other calls of Set between them: those that one Expire returns", crowd.All())
}

func TestItAgreesWithASortedList(t *testing.T) {
	type pair struct {
		key      string
		deadline timestamp.Timestamp
	}
	model.CheckSideBySide(t, 400, "rule 6", func(r *model.Run) {
		index, middle := expiry.New(), model.Between(r, timestamp.Earliest+1, timestamp.Never-1)
		var list []pair // by deadline, and then in the order they were last set
		for range r.Steps {
			key := model.OneOf(r, "a", "b", "c", "", "\xff\xff")
			when := model.OneOf(r, timestamp.Earliest, middle-1, middle, middle, middle+1, timestamp.Never)
			others := slices.DeleteFunc(slices.Clone(list), func(p pair) bool { return p.key == key })
			switch r.IntN(6) {
			case 0:
				r.Did("Delete(%q)", key)
				check.Equal(t, "rule 4: Delete", len(others) < len(list), index.Delete(key))
				list = others
			case 1:
				var due []string
				for len(list) > 0 && list[0].deadline <= when {
					due = append(due, list[0].key)
					list = list[1:]
				}
				r.Did("Expire(%d)", when)
				check.Equal(t, "rules 1 to 4: Expire", due, index.Expire(when))
			default:
				r.Did("Set(%q, %d)", key, when)
				index.Set(key, when)
				list = append(others, pair{key, when})
				slices.SortStableFunc(list, func(a, b pair) int { return cmp.Compare(a.deadline, b.deadline) })
			}
			check.Equal(t, "rule 5: Len", len(list), index.Len())
		}
	})
}
