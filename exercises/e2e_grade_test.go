//go:build e2e

package main

import (
	"path/filepath"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// The zip is as the first release's pack wrote it: answers at their paths, and no assignment.
func TestAnEarlierReleasesZipIsGradedAndReplaced(t *testing.T) {
	t.Parallel()
	c, _ := toy.Course(t, catalog.Tree{"answer.go": toy.Solution})
	class := t.TempDir()
	zip := filepath.Join(class, "Zoë Ng.zip")
	check.OK(t, catalog.Tree{answerPath: toy.Half}.WriteZip(zip, "timerlab answers, format 1"))
	toy.Contains(t, tool(t, c.Root, exitOK, "grade", "-no-sandbox", class, "-format", "csv"), "\nZoë Ng,50,50,\n")
	toy.Contains(t, read(t, class, "_feedback", "Zoë Ng.txt"), "2 of 3 tests pass", "Abs(-1) is -1, want 1")
	toy.Contains(t, tool(t, c.Root, exitOK, "pack", zip), "passes")
}

func TestAThirdOfThirtyPointsIsTen(t *testing.T) {
	t.Parallel()
	c, _ := toy.Course(t, catalog.Tree{"more_test.go": []byte(`package abs_test
		import ("testing"; abs "example.com/timerlab/exercises/practice/01a-absolute")
		func TestMinusTwo(t *testing.T) { if abs.Abs(-2) != 2 { t.Fail() } }`)})
	student := t.TempDir()
	toy.Write(t, filepath.Join(student, answerPath), toy.Half)
	toy.Contains(t, tool(t, c.Root, exitOK, "grade", "-no-sandbox", "-format", "gradescope", student, "01a=30"), `{"score":10,`)
}
