package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const (
	toyDir     = catalog.Practice + "/" + toy.Name + "/"
	answerPath = toyDir + "answer.go"
)

func read(t *testing.T, elem ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elem...))
	check.OK(t, err)
	return string(data)
}

// addExercise copies the toy exercise under another name and package.
func addExercise(t *testing.T, c *catalog.Course, name, pkg string) {
	t.Helper()
	files := catalog.Tree{}
	check.OK(t, files.Add(c.Path(toyDir), "."))
	check.OK(t, files.Add(c.Path(toyDir), catalog.KeyDir))
	rename := strings.NewReplacer(toy.Name, name, "package abs", "package "+pkg)
	for p, data := range files {
		toy.Write(t, c.Path(catalog.Practice, name, p), []byte(rename.Replace(string(data))))
	}
}

func TestAHandoutThatWouldHoldARightAnswerIsRefused(t *testing.T) {
	t.Parallel()
	for _, p := range []string{toyDir + "testdata/ref.txt", "step01-x/for-TAs/q1.go"} {
		c, _ := toy.Course(t, nil)
		addExercise(t, c, "02a-exam", "exam")
		toy.Write(t, c.Path(p), []byte("// A model.\n"+read(t, c.Path(catalog.Practice, "02a-exam/_key/solution.go"))))
		dir := filepath.Join(t.TempDir(), "hw1")
		toy.Contains(t, tool(t, c.Root, exitError, "handout", dir, "01a"), p+" is a copy of a right answer")
		check.Equal(t, "a handout was written", false, catalog.IsHandout(dir))
	}
	c, e := toy.Course(t, catalog.Tree{"_key/variants.diff": []byte("=== starter\n")})
	toy.Contains(t, tool(t, c.Root, exitError, "handout", t.TempDir()), "the starter of "+toy.Name+" is a right answer")
	toy.Write(t, filepath.Join(e.Dir, "_key/variants.diff"), []byte(toy.Variants))
	untouched, err := e.Untouched(toy.Solution)
	check.OK(t, err)
	check.Equal(t, "the solution now counts as a starter", false, untouched)
}

func TestWhatIsLeftOfARenamedExerciseStopsNothing(t *testing.T) {
	t.Parallel()
	c, _ := toy.Course(t, nil)
	toy.Write(t, c.Path(catalog.Practice, "01a-old-name/_saved/answer-1.go.txt"), toy.Half)
	toy.Write(t, c.Path(catalog.Practice, "03a-gone/answer.go"), toy.Half)
	toy.Contains(t, tool(t, c.Root, exitOK), "0/1 done")

	student := t.TempDir()
	tool(t, c.Root, exitOK, "handout", student)
	toy.Write(t, filepath.Join(student, catalog.Practice, "01a-old-name/README.md"), nil)
	toy.Contains(t, tool(t, student, exitOK), "0/1 done")
}

func TestNamingOneExerciseAgainKeepsTheOthers(t *testing.T) {
	t.Parallel()
	c, _ := toy.Course(t, nil)
	addExercise(t, c, "02a-other", "other")
	hw := filepath.Join(t.TempDir(), "hw1")
	tool(t, c.Root, exitOK, "handout", hw, "01a=7.5", "02a")
	toy.Contains(t, tool(t, c.Root, exitOK, "handout", hw, "02a=30"), "hw1: 01a=7.5 02a=30, 37.5 points")
	toy.Contains(t, tool(t, c.Root, exitOK, "handout", "-only", hw, "02a"), "hw1: 02a=30, 30 points")
}
