//go:build e2e

package main

import (
	"os"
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

// The files are as the second release wrote them. Its assignments have no number, and
// its handouts keep no record of one once the next is unpacked.
func TestTheSecondReleasesAssignmentsHandoutsAndZipsOpen(t *testing.T) {
	t.Parallel()
	const hw1 = `{"version": 1, "name": "hw1", "points": {"01a-absolute": 7.5}}`
	c, _ := toy.Course(t, nil)
	addExercise(t, c, "02a-next", "next")
	toy.Write(t, c.Path("exercises/_assignments/hw1.json"), []byte(hw1))
	out, class := t.TempDir(), t.TempDir()
	student, packed := filepath.Join(out, "hw1"), filepath.Join(class, "ana.zip")
	tool(t, c.Root, exitOK, "handout", student)
	check.OK(t, os.RemoveAll(filepath.Join(student, "exercises/_assignments")))
	toy.Write(t, filepath.Join(student, "exercises/_handout/assignment.json"), []byte(hw1))
	toy.Write(t, filepath.Join(student, answerPath), toy.Solution)
	check.OK(t, catalog.Tree{answerPath: toy.Half}.WriteZip(packed, "timerlab answers, format 1\nassignment hw1"))

	tool(t, c.Root, exitOK, "handout", filepath.Join(out, "hw2"), "02a")
	toy.Contains(t, tool(t, c.Root, exitOK, "grade", "-no-sandbox", "-format", "csv", class), "Grading hw1: 01a=7.5", "\nana,50,50,\n")
	toy.Contains(t, tool(t, student, exitOK, "pack", packed), "hw1: 01a-absolute passes")
	unzip(t, filepath.Join(out, "hw2.zip"), student)
	toy.Contains(t, tool(t, student, exitOK, "pack", packed), "01a-absolute passes", "hw2: 02a-next is not started")
}
