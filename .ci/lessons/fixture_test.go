package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	lessonName = "step01-demo/README.md"
	sourceName = "step01-demo/queue.go"
	// outputName holds what the fixture's demo prints, and drawingName what it draws.
	outputName  = "output.txt"
	drawingName = "drawing.txt"
)

const fixtureSource = `package demo

// Queue holds timers.
type Queue[T comparable] struct{ timers []T }

// Limits.
const (
	most  = 9
	least = 1
)

// Cancel removes t.
func (q *Queue[T]) Cancel(t T) bool {
	found := false
	// Look at each in turn.
	for _, u := range q.timers {
		if u == t {
			found = true
		}
	}
	q.timers = nil
	return found
}

func Cancel() {
	println("not the method")
}
`

const fixtureOutput = `== First ==
-- broken: old --
A runs twice

-- fixed: new --
A runs once

== Second ==
list  ~1.25ms  100 timers
tree  ~340ns   100 timers
`

// In fixtureLesson, ' stands for a backquote.
var fixtureLesson = strings.ReplaceAll(`# Step 01

Read [the queue](queue.go), or 'go run ./exercises start step01 DIR'.

## The problem

**Predict** it. See [the code](#the-code), [the source](queue.go#L3) and [the top](../README.md#whats-in-final-1).
This is no link: '[x](nowhere)'. <!-- Nor is [this](nowhere). -->

## The run

<details>

<!-- answer: "runs twice" -->
<!-- output: go run ./step01... section="First" -->

<!-- output: go run ./step01... section="Second" -->

## The idea

<!-- svg: go run ./step01... img/batch.svg -->
![A batch](img/batch.svg)

A few words.

## The code

<!-- code: queue.go Queue.Cancel -->

<!-- sketch -->
'''go
x := f()
'''

## The tests

<!-- break: queue.go Queue.Cancel old="u == t" new="u != t" -->

<details><summary>What happens?</summary>

<!-- output: go run ./step01... part="fixed" broken -->
</details>

## In muduo

The same.

## Who else does it this way

Everybody.

## Questions

<details><summary>Why?</summary>Because.</details>

## Exercises

<!-- exercises -->

## The next limit

None.

</details>
`, "'", "`")

// A fixture is a one-step course in a temporary directory, with a pretend demo.
type fixture struct {
	*testing.T
	root string
	runs int
}

// newFixture returns a course that -update has just filled in.
func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, root: t.TempDir()}
	for name, text := range map[string]string{
		"go.mod":    "module example.com/course\n",
		"README.md": "# What's in `final/`?\n\n## What's in `final/`?\n",
		lessonName:  fixtureLesson,
		sourceName:  fixtureSource,
		outputName:  fixtureOutput,
		drawingName: "<svg>" + generatedSign + " -->A</svg>",

		"exercises/practice/01a-one/README.md":   "# One\n\nKind: find the bug. Time: 10 minutes.\n",
		"exercises/practice/01b-two/README.md":   "# Two\n\nKind: write the test. Time: 20 minutes. Needs Linux.\n",
		"exercises/practice/02a-later/README.md": "# Later\n\nKind: find the bug. Time: 5 minutes.\n",
	} {
		f.write(name, text)
	}
	if got := f.check(true); got != "" {
		t.Fatalf("the fixture is wrong:\n%s", got)
	}
	return f
}

// check returns the problems of all pages, one a line.
func (f *fixture) check(update bool) string {
	c := newChecker(f.root)
	c.update, c.run = update, f.demo
	pages, err := choosePages(f.root, nil)
	f.must(err)
	var b strings.Builder
	for _, name := range pages {
		for _, p := range c.check(name) {
			b.WriteString(p.String() + "\n")
		}
	}
	return b.String()
}

func (f *fixture) demo(_ string, args []string) result {
	f.runs++
	if n := len(args); n > 2 && args[n-2] == "-svg" {
		return result{err: os.WriteFile(filepath.Join(args[n-1], "batch.svg"), []byte(f.read(drawingName)), 0o644)}
	}
	if n := len(args); n > 2 && args[n-2] == "-play" {
		script, err := os.ReadFile(args[n-1])
		return result{err: errors.Join(err, fmt.Errorf("cannot play %q", script))}
	}
	out, err := os.ReadFile(filepath.Join(f.root, outputName))
	if args[1] == "-overlay" && strings.Contains(f.overlaid(args[2]), "if u != t {") {
		out = bytes.ReplaceAll(out, []byte("runs once"), []byte("never runs"))
	}
	if args[1] == "-overlay" && strings.Contains(f.overlaid(args[2]), "found := true") {
		out = append(out, "always found\n"...)
	}
	return result{stdout: string(out), err: err}
}

// overlaid returns what an overlay puts in the place of the fixture's source.
func (f *fixture) overlaid(overlay string) string {
	var spec struct{ Replace map[string]string }
	data, err := os.ReadFile(overlay)
	f.must(errors.Join(err, json.Unmarshal(data, &spec)))
	data, err = os.ReadFile(spec.Replace[sourceName])
	f.must(err)
	return string(data)
}

// quote returns the body of the block that -update puts after marker.
func (f *fixture) quote(marker string) string {
	f.Helper()
	const name = "step01-demo/notes.md"
	f.write(name, marker+"\n")
	if got := f.check(true); got != "" {
		f.Fatal(got)
	}
	return strings.Join(parsePage(name, f.read(name)).blocks[0].body, "\n")
}

func (f *fixture) read(name string) string {
	data, err := os.ReadFile(filepath.Join(f.root, name))
	f.must(err)
	return string(data)
}

func (f *fixture) write(name, text string) {
	file := filepath.Join(f.root, name)
	f.must(os.MkdirAll(filepath.Dir(file), 0o755))
	f.must(os.WriteFile(file, []byte(text), 0o644))
}

// edit replaces old in a file. With old empty it appends, to a new file if need
// be, and in the lesson inside the fold.
func (f *fixture) edit(name, old, replacement string) {
	f.Helper()
	data, _ := os.ReadFile(filepath.Join(f.root, name))
	switch text := string(data); {
	case old == "" && name == lessonName:
		f.write(name, strings.TrimSuffix(text, "</details>\n")+replacement+"\n</details>\n")
	case old == "":
		f.write(name, text+replacement)
	case strings.Contains(text, old):
		f.write(name, strings.Replace(text, old, replacement, 1))
	default:
		f.Fatalf("%s does not hold %q", name, old)
	}
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}
