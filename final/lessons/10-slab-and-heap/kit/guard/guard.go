// Package guard runs tests of code that is still being written. A wrong index
// panics, and a wrong link loops for ever. Either way the reader is told which
// rule was being tested and where the code was, in a few lines, and only once.
package guard

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"
)

// patience is far more than any rule needs.
const patience = 5 * time.Second

// Run is t.Run for one rule. It does nothing once t has failed, because one
// mistake breaks many rules, and the first says the most.
func Run(t *testing.T, rule string, test func(*testing.T)) {
	if t.Failed() {
		return
	}
	t.Run(rule, func(t *testing.T) {
		Watch(t)
		defer Recover(t)
		test(t)
	})
}

// Watch gives a quick test a few seconds. Nothing can stop a goroutine that
// spins, so it then says where the code is, and ends the process.
func Watch(t *testing.T) {
	watchdog := time.AfterFunc(patience, func() {
		fmt.Printf("--- FAIL: %s\n    still running after %v: is there a loop that never ends?\n    %s\n",
			t.Name(), patience, where(true))
		os.Exit(1)
	})
	t.Cleanup(func() { watchdog.Stop() })
}

// Recover, when deferred, turns a panic into a short failure.
func Recover(t *testing.T) {
	if r := recover(); r != nil {
		t.Fatalf("panic: %v\n%s", r, where(false))
	}
}

var sourceLine = regexp.MustCompile(`(?m)^\t.*/final/(?:.*/)?(\w+/\w+\.go:\d+)`)

// where returns the innermost lines of the code under test that the calling
// goroutine is in, or that any is in.
func where(allGoroutines bool) string {
	const most = 3
	stack := make([]byte, 1<<20)
	stack = stack[:runtime.Stack(stack, allGoroutines)]
	var lines []string
	for _, m := range sourceLine.FindAllStringSubmatch(string(stack), -1) {
		isTest := strings.Contains(m[0], "/10-slab-and-heap/kit/") || strings.Contains(m[1], "_test.go")
		if !isTest && len(lines) < most {
			lines = append(lines, m[1])
		}
	}
	if len(lines) == 0 {
		return "in the test itself, which was given something that it did not expect"
	}
	return "at " + strings.Join(lines, ", called from ")
}

// A History is what a random test has done, for its failure to show.
type History []string

// Addf notes one operation.
func (h *History) Addf(format string, args ...any) { *h = append(*h, fmt.Sprintf(format, args...)) }

// String returns the last few operations, one on a line.
func (h History) String() string {
	const shown = 8
	if len(h) <= shown {
		return "after:\n  " + strings.Join(h, "\n  ")
	}
	return fmt.Sprintf("after %d operations, of which the last were:\n  %s", len(h), strings.Join(h[len(h)-shown:], "\n  "))
}
