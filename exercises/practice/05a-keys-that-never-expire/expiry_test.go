package expiry_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	expiry "example.com/timerlab/exercises/practice/05a-keys-that-never-expire"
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

func (s *script) len(want int) {
	s.t.Helper()
	check.Equal(s.t, s.did("Len()"), want, s.index.Len())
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

func TestTheTwoContainersStayInStep(t *testing.T) {
	type pair struct {
		key      string
		deadline int
	}
	rng := rand.New(rand.NewPCG(5, 1))
	// Many short runs, the shortest first, so that a failure is easy to follow.
	for run := range 400 {
		s := begin(t, "rules 1 to 5, at random")
		var model []pair // in the order they were last set
		for range 3 + run/20 {
			key, when := string(rune('a'+rng.IntN(4))), 1+rng.IntN(3)
			others := slices.DeleteFunc(slices.Clone(model), func(p pair) bool { return p.key == key })
			switch rng.IntN(6) {
			case 0:
				s.delete(key, len(others) < len(model))
				model = others
			case 1:
				var due []string
				slices.SortStableFunc(model, func(a, b pair) int { return a.deadline - b.deadline })
				for ; len(model) > 0 && model[0].deadline <= when; model = model[1:] {
					due = append(due, model[0].key)
				}
				s.expire(when, due...)
			default:
				s.set(key, when)
				model = append(others, pair{key, when})
			}
		}
		s.len(len(model))
	}
}
