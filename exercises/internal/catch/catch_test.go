package catch

import (
	"strings"
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestOnlyATestThatTellsRightFromBrokenIsACatch(t *testing.T) {
	calls := 0
	for _, tc := range []struct {
		name    string
		test    func(t testing.TB, broken bool)
		refusal string
	}{
		{"Errorf", ifBroken(func(t testing.TB) { t.Errorf("no") }), ""},
		{"Fatal", ifBroken(func(t testing.TB) { t.Fatal("no"); panic("went on") }), ""},
		{"Cleanup", ifBroken(func(t testing.TB) { t.Cleanup(t.Fail) }), ""},
		{"silence", ifBroken(func(testing.TB) {}), "passed an implementation with this bug: it leaks"},
		{"Skip", ifBroken(func(t testing.TB) { t.Skip() }), "passed an implementation"},
		{"panic", ifBroken(func(testing.TB) { panic("boom") }), "panic: boom"},
		{"always failing", func(t testing.TB, _ bool) { t.Error("never happy") }, "it said:\nnever happy"},
		{"failing every other call", func(t testing.TB, _ bool) {
			calls++
			if calls%2 == 0 {
				t.Fail()
			}
		}, "your test"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			r := record(t, func(t testing.TB) {
				Rejects(t, "it leaks", func(t testing.TB) { tc.test(t, false) }, func(t testing.TB) { tc.test(t, true) })
			})
			check.Equal(t, "refused", tc.refusal != "", r.Failed())
			if !strings.Contains(r.said(), tc.refusal) {
				t.Errorf("want %q in %q", tc.refusal, r.said())
			}
		})
	}
}

func TestARefusedDesignIsNamed(t *testing.T) {
	AcceptsDesign(t, "naps", func(testing.TB) {})
	r := record(t, func(t testing.TB) {
		AcceptsDesign(t, "naps", func(t testing.TB) { t.Error("too many sleeps") })
	})
	check.Equal(t, "refused", true, r.Failed())
	check.Equal(t, "message", "your test must accept one that naps, which the rules allow, but it said:\ntoo many sleeps", r.said())
}

func ifBroken(f func(testing.TB)) func(testing.TB, bool) {
	return func(t testing.TB, broken bool) {
		if broken {
			f(t)
		}
	}
}
