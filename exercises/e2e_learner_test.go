//go:build e2e

package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/runner"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestALearnerSolvesAnExercise(t *testing.T) {
	t.Parallel()
	c, e := toy.Course(t, nil)
	toy.Contains(t, tool(t, c.Root, exitOK), "to do", "0/1 done", "Next: 01a, Absolute")
	toy.Contains(t, tool(t, c.Root, exitFailed, "check"),
		"Abs(1) is 0, want 1", "1 of 3 tests pass", "go -C exercises/practice test ./01a-absolute")
	check.Equal(t, "first hint", "Hint 1 of 2\nSigns.\n\nFor one more: go run ./exercises hint 01a\n", tool(t, c.Root, exitOK, "hint", "abs"))
	toy.Contains(t, tool(t, c.Root, exitOK, "hint"), "Negate.", "Still stuck?")
	toy.Contains(t, tool(t, c.Root, exitOK, "hint", e.Rel("answer.go")), "Negate.")
	toy.Contains(t, tool(t, c.Root, exitOK, "hint", "abs", "1"), "For one more")
	toy.Contains(t, tool(t, c.Root, exitOK, "solution", "1a"), "return -n", "Two minuses.", "forgets the sign")

	toy.Write(t, filepath.Join(e.Dir, "answer.go"), toy.Solution)
	toy.Contains(t, tool(t, e.Dir, exitOK, "check", "01"), "Solved.", "1/1 done")
	toy.Contains(t, tool(t, c.Root, exitOK, "reset", "01a"), "kept in exercises/practice/01a-absolute/_saved/")
	toy.Contains(t, tool(t, c.Root, exitOK), "0/1 done")
}

func TestProgressFollowsTheAnswerAndItsTests(t *testing.T) {
	c, e := toy.Course(t, nil)
	want := func(why string, state State) {
		t.Helper()
		got, err := states(t.Context(), &runner.Runner{Course: c, Limit: time.Minute}, []*catalog.Exercise{e})
		check.OK(t, err)
		check.Equal(t, why, []State{state}, got)
	}
	want("untouched", ToDo)
	toy.Write(t, filepath.Join(e.Dir, "answer.go"), toy.Solution)
	want("solved, though never checked", Done)

	path := os.Getenv("PATH")
	t.Setenv("PATH", "")
	want("remembered, with no go command to ask", Done)
	t.Setenv("PATH", path)

	toy.Write(t, filepath.Join(e.Dir, "new_test.go"), []byte("package abs_test\nimport \"testing\"\nfunc TestNew(t *testing.T) { t.Fail() }"))
	want("after a test is added", Started)
	t.Setenv("PATH", "")
	want("a failure is remembered too", Started)
}

func TestAnExercisesFolderMayBeALink(t *testing.T) {
	t.Parallel()
	c, e := toy.Course(t, catalog.Tree{"answer.go": toy.Answer("return 1 / n")})
	elsewhere := filepath.Join(t.TempDir(), "synced")
	check.OK(t, os.Rename(e.Dir, elsewhere))
	if err := os.Symlink(elsewhere, e.Dir); err != nil {
		t.Skipf("this account cannot make links: %v", err)
	}
	toy.Contains(t, tool(t, c.Root, exitFailed, "check"), "in Abs at answer.go:4")
	packed := filepath.Join(t.TempDir(), "answers.zip")
	tool(t, c.Root, exitOK, "pack", packed)
	check.Equal(t, "packed", []string{answerPath}, unzip(t, packed, t.TempDir()))

	check.OK(t, os.RemoveAll(elsewhere))
	toy.Contains(t, tool(t, c.Root, exitError, "pack", packed), toy.Name+" leads nowhere")
}

func TestCheckBuildsWhereTheGoCommandWould(t *testing.T) {
	c, _ := toy.Course(t, catalog.Tree{"answer.go": toy.Solution})
	t.Setenv("GOTMPDIR", t.TempDir())
	t.Setenv("TMPDIR", c.Path("no-such-folder"))
	toy.Contains(t, tool(t, c.Root, exitOK, "check", "01a"), "Solved.")
}
