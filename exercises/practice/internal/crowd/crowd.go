// Package crowd is for testing an answer at a server's scale. Examples and a
// model's runs are small so that a failure is easy to follow, and an answer with
// room for 64 passes them all.
package crowd

import "testing"

const (
	// Size is how many to hold at once. It is past the round numbers that people
	// choose for an array, and a right answer that searches a list is still quick.
	Size = 10_500

	// Lifetime is how many to use one after another. A count of 16 bits comes round
	// again before then.
	Lifetime = 70_000
)

// A Roll lists members of a crowd by number, from 0, in the order they came.
type Roll []int

// All returns the roll of a whole crowd.
func All() Roll { return every(1) }

// Even returns the roll of a crowd whose odd members are gone.
func Even() Roll { return every(2) }

func every(step int) (r Roll) {
	for i := 0; i < Size; i += step {
		r.Add(i)
	}
	return r
}

// Add puts member i on the roll.
func (r *Roll) Add(i int) { *r = append(*r, i) }

// Func returns a callback that puts member i on the roll.
func (r *Roll) Func(i int) func() { return func() { r.Add(i) } }

// Want fails the test, naming rule, unless the roll is want. It shows only the
// first difference, since there may be thousands.
func (r *Roll) Want(t testing.TB, rule string, want Roll) {
	t.Helper()
	got := *r
	if len(got) != len(want) {
		t.Fatalf("%s: got %d of them, want %d", rule, len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("%s: got number %d where number %d should be", rule, got[i], want[i])
		}
	}
}
