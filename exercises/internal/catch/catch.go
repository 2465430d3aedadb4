// Package catch tests a test. In a "write the test" exercise the learner writes
// a function that takes a testing.TB, and this package runs it against right
// and broken implementations to see whether it tells them apart.
package catch

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Accepts fails t unless check, run against a right implementation, passes.
func Accepts(t testing.TB, right func(testing.TB)) {
	t.Helper()
	accepts(t, "a right implementation", right)
}

// AcceptsDesign is Accepts for an implementation that uses a freedom which the
// rules leave. The design completes "one that ...".
func AcceptsDesign(t testing.TB, design string, right func(testing.TB)) {
	t.Helper()
	accepts(t, "one that "+design+", which the rules allow", right)
}

func accepts(t testing.TB, what string, right func(testing.TB)) {
	t.Helper()
	if r := record(t, right); r.failed || r.panicked != "" {
		t.Fatalf("your test must accept %s, but it said:\n%s", what, r.said())
	}
}

// Rejects fails t unless the learner's test passes as right and fails as
// broken. The bug completes "it should fail when ...".
func Rejects(t testing.TB, bug string, right, broken func(testing.TB)) {
	t.Helper()
	// An uneven order, so that counting calls is no substitute for testing.
	for _, isRight := range []bool{true, false, false, true, true, false, true} {
		if isRight {
			Accepts(t, right)
			continue
		}
		switch r := record(t, broken); {
		case r.failed:
		case r.panicked != "":
			t.Fatalf("your test must report a bug with t.Errorf or t.Fatalf, but it panicked on this one: %s\n%s", bug, r.said())
		default:
			t.Fatalf("your test passed an implementation with this bug: %s", bug)
		}
	}
}

type tb = testing.TB

// A recorder is the testing.TB that the learner's test is given. It keeps the
// verdict to itself.
type recorder struct {
	tb // for TempDir, Context and the like

	mu       sync.Mutex // guards the rest: a test may report from any goroutine
	failed   bool
	panicked string
	log      []string
	cleanups []func()
}

func record(t testing.TB, check func(testing.TB)) *recorder {
	r := &recorder{tb: t}
	r.call(func() { check(r) })
	for _, f := range slices.Backward(r.cleanups) {
		r.call(f)
	}
	return r
}

// call runs f on a goroutine of its own, which FailNow can end.
func (r *recorder) call(f func()) {
	var wg sync.WaitGroup
	wg.Go(func() {
		defer func() {
			if p := recover(); p != nil {
				r.locked(func() { r.panicked = fmt.Sprint("panic: ", p) })
			}
		}()
		f()
	})
	wg.Wait()
}

func (r *recorder) locked(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
}

func (r *recorder) said() string {
	return strings.TrimSpace(strings.Join(append(r.log, r.panicked), "\n"))
}

func (r *recorder) Failed() (failed bool) {
	r.locked(func() { failed = r.failed })
	return failed
}

func (r *recorder) Logf(format string, args ...any) {
	line := strings.TrimSuffix(fmt.Sprintf(format, args...), "\n")
	r.locked(func() { r.log = append(r.log, line) })
}

func (r *recorder) Helper()          {}
func (r *recorder) Cleanup(f func()) { r.locked(func() { r.cleanups = append(r.cleanups, f) }) }
func (r *recorder) Fail()            { r.locked(func() { r.failed = true }) }

func (r *recorder) FailNow() {
	r.Fail()
	runtime.Goexit()
}

func (r *recorder) SkipNow()        { runtime.Goexit() }
func (r *recorder) Log(args ...any) { r.Logf("%s", fmt.Sprintln(args...)) }

func (r *recorder) Error(args ...any) {
	r.Log(args...)
	r.Fail()
}

func (r *recorder) Fatal(args ...any) {
	r.Log(args...)
	r.FailNow()
}

func (r *recorder) Skip(args ...any) {
	r.Log(args...)
	r.SkipNow()
}

func (r *recorder) Errorf(format string, args ...any) {
	r.Logf(format, args...)
	r.Fail()
}

func (r *recorder) Fatalf(format string, args ...any) {
	r.Logf(format, args...)
	r.FailNow()
}

func (r *recorder) Skipf(format string, args ...any) {
	r.Logf(format, args...)
	r.SkipNow()
}
