// Package diary writes down what happens in a test, so that a failure can show
// it beside what should have happened.
package diary

import (
	"fmt"
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/kit/check"
)

// maxLines turns an endless chain of callbacks from a hang into a failure.
const maxLines = 10_000

// A Diary is a list of events, for one goroutine.
type Diary struct {
	t       testing.TB
	elapsed func() time.Duration
	lines   []string
}

// New returns an empty diary. Unless elapsed is nil, each line ends with its
// reading, as in "flush at 10ms".
func New(t testing.TB, elapsed func() time.Duration) *Diary {
	return &Diary{t: t, elapsed: elapsed}
}

// Note writes a line.
func (d *Diary) Note(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if d.elapsed != nil {
		line += " at " + d.elapsed().String()
	}
	d.lines = append(d.lines, line)
	if len(d.lines) > maxLines {
		d.t.Fatalf("the callbacks do not stop: %d so far, the last being %q", maxLines, line)
	}
}

// Func returns a callback that writes name and then calls each of then.
func (d *Diary) Func(name string, then ...func()) func() {
	return func() {
		d.Note("%s", name)
		for _, f := range then {
			f()
		}
	}
}

// Want fails the test, naming rule, unless the lines written since the last
// Want are these.
func (d *Diary) Want(rule string, want ...string) {
	d.t.Helper()
	check.Equal(d.t, rule+": what happened", want, d.lines)
	d.lines = nil
}

// Try calls f. A panic becomes a line, so that Want reports it under its rule.
func (d *Diary) Try(f func()) {
	defer func() {
		if p := recover(); p != nil {
			d.Note("panic: %v", p)
		}
	}()
	f()
}
