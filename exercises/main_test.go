package main

import (
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// tool runs a command in the course at root, checks its exit code, and returns
// its standard output followed by its standard error.
func tool(t *testing.T, root string, code int, args ...string) string {
	t.Helper()
	var out, log strings.Builder
	got := run(t.Context(), root, args, screen{Writer: &out}, screen{Writer: &log})
	text := out.String() + log.String()
	check.Equal(t, "exit code of "+strings.Join(args, " ")+", which said:\n"+text, code, got)
	return text
}

func TestGradeRefusesWithoutASandbox(t *testing.T) {
	c, _ := toy.Course(t, nil)
	t.Setenv("PATH", "")
	toy.Contains(t, tool(t, c.Root, exitError, "grade", t.TempDir()), "bubblewrap", "-no-sandbox")
}

func TestMistakesOnTheCommandLineAreExplained(t *testing.T) {
	c, _ := toy.Course(t, nil)
	for line, want := range map[string]string{
		"chekc":               "did you mean check?",
		"check absolut3":      "did you mean 01a-absolute?",
		"reset":               "usage: go run ./exercises reset NAME",
		"handout x 01a=lots":  "number of points",
		"handout x 01a=-1":    "cannot be worth -1",
		"handout x 01a=0":     "more than 0 points",
		"hint 01a 3":          "has hints 1 to 2",
		"check -x":            "not defined: -x",
		"grade -format xls .": "choose table, csv or json",
		"start step12 x":      `no step "step12"`,
	} {
		toy.Contains(t, tool(t, c.Root, exitError, strings.Fields(line)...), want)
	}
	toy.Contains(t, tool(t, c.Root, exitError, "grade", "-no-sandbox", c.Root), "is one copy of the course", "for each student")
	toy.Contains(t, tool(t, c.Root, exitError, "grade", "-no-sandbox", c.Path("go.mod")), "for each student")
	toy.Contains(t, tool(t, c.Root, exitOK, "-h"), "check [NAME...]", "For teachers")
	toy.Contains(t, tool(t, c.Root, exitOK, "grade", "-h"), "-no-sandbox")
	toy.Contains(t, tool(t, t.TempDir(), exitError), "inside the course")
}

func TestNextIsTheFirstUnfinishedExercise(t *testing.T) {
	const todo, started, done = ToDo, Started, Done
	exercises := []*catalog.Exercise{{Name: "a"}, {Name: "b"}, {Name: "c"}}
	for want, states := range map[string][][]State{
		"a": {{todo, todo, todo}, {todo, todo, done}, {started, done, todo}, {todo, done, todo}, {todo, started, todo}},
		"b": {{NeedsLinux, todo, todo}, {done, started, todo}},
		"c": {{done, done, todo}},
	} {
		for _, s := range states {
			check.Equal(t, "next", want, progress{exercises: exercises, states: s}.next().Name)
		}
	}
}

func TestOnlyATerminalGetsABar(t *testing.T) {
	for _, terminal := range []bool{false, true} {
		var got strings.Builder
		s := screen{Writer: &got, Terminal: terminal}
		tick := s.Progress("grading", 50)
		for range 50 {
			tick()
		}
		check.Equal(t, "progress is shown", terminal, got.Len() > 0)
		check.Equal(t, "the tally has a bar", terminal, s.Tally(1, 2) != "1/2")
	}
}
