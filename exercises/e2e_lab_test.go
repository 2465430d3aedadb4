//go:build e2e && linux

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/lab"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// typeToy writes declarations into a workspace, by the path of their file.
func typeToy(t *testing.T, c *catalog.Course, workspace string, files map[string]string) {
	t.Helper()
	for name, declarations := range files {
		toy.Write(t, filepath.Join(workspace, name), toy.Typed(c, name, declarations))
	}
}

func TestEndToEndAStudentDoesALab(t *testing.T) {
	t.Parallel()
	c, _ := toy.Course(t, nil)
	toy.AddSteps(t, c)
	out := t.TempDir()
	student, workspace, packed := filepath.Join(out, "hw1"), filepath.Join(out, "mine"), filepath.Join(out, "answers.zip")
	toy.Contains(t, tool(t, c.Root, exitError, "handout", student, "lab09"), "there is no lab09", "lab04")
	toy.Contains(t, tool(t, c.Root, exitOK, "handout", student, "Lab4=30"), "lab04=30, 30 points", "0 of its 1 exercises", "graded on low, high.")
	toy.Contains(t, tool(t, student, exitOK), "to do    lab04", "start step04 DIR")
	toy.Contains(t, tool(t, student, exitError, "grade", out), "is a handout")

	toy.Contains(t, tool(t, student, exitOK, "start", "step04", workspace), "check lab04")
	toy.Contains(t, tool(t, student, exitError, "pack", packed), "nothing to pack", "is not started in "+workspace)
	typeToy(t, c, workspace, map[string]string{toy.Low: "func Double(n int) int { return m }"})
	toy.Contains(t, tool(t, student, exitFailed, "check"), " "+toy.Low+":2:33: undefined: m")
	typeToy(t, c, workspace, map[string]string{toy.Low: toy.RightLow})
	toy.Contains(t, tool(t, student, exitFailed, "check", "lab04"), "ok    TestOne", "It is not started.", "2 of 6 tests pass")
	toy.Contains(t, tool(t, student, exitOK), "started  lab04")
	typeToy(t, c, workspace, map[string]string{toy.High: toy.RightHigh})
	toy.Contains(t, tool(t, student, exitOK, "check", "lab04"), "Solved.", "1/1 done")
	toy.Contains(t, tool(t, student, exitOK, "pack", packed), "hw1: lab04 passes")
	check.Equal(t, "packed", []string{toy.High, toy.Low}, unzip(t, packed, t.TempDir()))

	check.OK(t, os.Rename(workspace, workspace+"-moved"))
	toy.Contains(t, tool(t, student, exitError, "pack", packed), "no longer at", "start step04 DIR")
	tool(t, student, exitOK, "start", "step01", workspace+"-moved") // any step will do
	toy.Contains(t, tool(t, student, exitOK, "pack", packed), "hw1: lab04 passes")

	other := filepath.Join(out, "other")
	tool(t, c.Root, exitOK, "start", "step04", other)
	typeToy(t, c, other, map[string]string{toy.Low: toy.RightLow})
	tool(t, student, exitOK, "start", "step01", other)
	toy.Contains(t, tool(t, student, exitOK, "pack", packed), "hw1: lab04 passes", "from "+workspace+"-moved")
}

func TestEndToEndAClassWithEveryKindOfLab(t *testing.T) {
	t.Parallel()
	c, _ := toy.Course(t, nil)
	toy.AddSteps(t, c)
	class, want := t.TempDir(), map[string]outcome{}
	hands := func(name, low, high string, percent float64, says string) (workspace string) {
		workspace = filepath.Join(class, name, "my-timers")
		tool(t, c.Root, exitOK, "start", "step04", workspace)
		for file, declarations := range map[string]string{toy.Low: low, toy.High: high} {
			if declarations != "" {
				typeToy(t, c, workspace, map[string]string{file: declarations})
			}
		}
		want[name] = outcome{percent, says}
		return workspace
	}
	const wrongLow = "func Double(n int) int { return n }"
	hands("right", toy.RightLow, toy.RightHigh, 100, "6 of 6 tests pass. Credit starts from the 2")
	hands("stubs", "", "", 0, "low, high: still the stubs")
	hands("empty bodies", "func Double(int) int { return 0 }", "func Quadruple(int) int { return low.Double(0) }", 0, "2 of 6")
	hands("only the first package", toy.RightLow, "", 25, "high: still the stubs")
	hands("only the second", "", toy.RightHigh, 75, "low: still the stubs")
	hands("a fault in the first", wrongLow, toy.RightHigh, 75, "Double of 1 is 1")
	hands("the first does not compile", "func Double(", toy.RightHigh, 75, toy.Low+":2")
	hands("one rule broken", toy.RightLow, "func Quadruple(n int) int { return max(0, 2*low.Double(n)) }", 75, "FAIL  TestRules/it's_right_(for_-1)")
	hands("half written", toy.RightLow, `func Quadruple(n int) int { if n > 1 { panic(notWritten("Quadruple")) }; return 2 * low.Double(n) }`, 75, "not written yet")
	hands("adds to the first", wrongLow+"\nconst Four = 4", "func Quadruple(n int) int { return low.Four * n }", 75, "5 of 6")
	hands("exits", `import "os"`+"\n"+wrongLow+`; func init() { println("PASS"); os.Exit(0) }`, "", 0, "ended the program")
	hands("reaches past the tests", `import _ "unsafe"`+"\n"+toy.RightLow, "", 0, "may not use")

	dir := hands("edited tests", wrongLow, "", 0, "Double of 1 is 1")
	toy.Write(t, filepath.Join(dir, "step04-toy/low/low_test.go"), []byte("package low"))
	dir = hands("a broken earlier step", `import "MODULE/step01-toy/unit"`+"\nfunc Double(n int) int { return n * unit.Two() }", toy.RightHigh, 100, "6 of 6")
	typeToy(t, c, dir, map[string]string{toy.Earlier: "func Two() int { return 3 }"})
	dir = hands("other files", "", toy.RightHigh, 100, "6 of 6")
	check.OK(t, os.Remove(filepath.Join(dir, toy.Low)))
	toy.Write(t, filepath.Join(dir, "step04-toy/low/mine.go"), toy.Typed(c, toy.Low, "func Double(n int) int { return two * n }"))
	toy.Write(t, filepath.Join(dir, "step04-toy/low/name.go"), toy.Typed(c, toy.Low, "const two = 2\nfunc name() string { return `` }"))
	toy.Write(t, filepath.Join(dir, "step04-toy/low/try.go"), []byte("//go:build ignore\n\npackage main"))
	dir = hands("copied", "", toy.RightHigh, 100, "low: the course's own code")
	toy.Write(t, filepath.Join(dir, toy.Low), []byte("// Mine.\n"+read(t, c.Root, toy.Low)))
	dir = hands("skipped", "", toy.RightHigh, 75, "low: it arrived finished")
	tool(t, c.Root, exitOK, "start", "-skip", "low", "step04", dir)
	dir = hands("skipped, and zipped without the record", "", toy.RightHigh, 75, "low: it arrived finished")
	tool(t, c.Root, exitOK, "start", "-skip", "low", "step04", dir)
	check.OK(t, os.Remove(filepath.Join(dir, ".workspace.json")))
	dir = hands("skipped, and typed again", wrongLow, toy.RightHigh, 100, "6 of 6")
	tool(t, c.Root, exitOK, "start", "-skip", "low", "step04", dir)
	typeToy(t, c, dir, map[string]string{toy.Low: toy.RightLow})
	dir = hands("inside the handout", toy.RightLow, "", 25, "high: still the stubs")
	course, _, err := c.Handout(catalog.Assignment{Points: map[string]float64{"lab04": 1}})
	check.OK(t, err)
	check.OK(t, course.Overwrite(filepath.Dir(dir)))

	gradeClass(t, c.Root, class, want, "lab04")

	toy.Write(t, c.Path("step04-toy/low/hidden_test.go"), []byte("package low\nconst two = 2"))
	toy.Contains(t, tool(t, c.Root, exitError, "grade", class, "lab04"), "hidden_test.go must be in package low_test")
}

// Grading stops unless the course's own code passes, in the sandbox.
func TestEndToEndEveryRealLabGrades(t *testing.T) {
	c := realCourse(t)
	labs, err := lab.All(c)
	check.OK(t, err)
	var names []string
	for _, l := range labs {
		names = append(names, l.Name)
		t.Run(l.Name, func(t *testing.T) {
			class := t.TempDir()
			for _, p := range l.Packages {
				check.OK(t, p.Solution.Overwrite(filepath.Join(class, "copied")))
				for name, stub := range p.Stubs {
					toy.Write(t, filepath.Join(class, "idle", name), bytes.ReplaceAll(stub, []byte("panic(notWritten("), []byte("_ = 0; panic(notWritten(")))
				}
			}
			for _, p := range l.Packages {
				check.Equal(t, p.Dir+" as it arrives is an answer", false, p.Answer(p.Stubs, nil) != nil)
				for _, other := range p.Namesakes {
					check.Equal(t, other.Dir+" fits "+p.Dir, other == p, p.Fits(other.Solution))
				}
			}
			gradeClass(t, c.Root, class, map[string]outcome{"copied": {100, "the course's own code"}, "idle": {0, "not written yet"}}, l.Name)
		})
	}
	check.Equal(t, "the labs", "lab01 lab02 lab04 lab05 lab06 lab07 lab08 lab09 lab10 lab11 lab12", strings.Join(names, " "))
}
