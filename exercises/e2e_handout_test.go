//go:build e2e

package main

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestAHandoutHoldsWhatTheCourseNeedsAndNothingElse(t *testing.T) {
	t.Parallel()
	c, e := toy.Course(t, nil)
	addExercise(t, c, "02a-exam", "exam")
	text := func(s string) []byte { return []byte(s) }
	in := catalog.Tree{
		e.Rel("README.md"):                        text(read(t, e.Dir, "README.md") + "![](figure.svg) [more](my%20notes.md). Edit `answer.go`; see _key/solution.go."),
		e.Rel("figure.svg"):                       nil,
		e.Rel("my notes.md"):                      text("![](more/second.png)"),
		e.Rel("more/second.png"):                  nil,
		e.Rel("testdata/in.txt"):                  nil,
		"step01-x/README.md":                      text("[lesson](../final/lessons/10-y), `go run ./step01... -play step01-x/a.play`"),
		"step01-x/a.play":                         nil,
		"step01-x/main.go":                        text("package main\n//go:embed pages/*.css\nvar pages embed.FS"),
		"step01-x/pages/a.css":                    nil,
		"step01-x/resolution.go":                  nil,
		"step01-x/x_test.go":                      nil,
		"final/lessons/10-y/README.md":            nil,
		".kit/demo/demo.go":                       nil,
		catalog.Practice + "/internal/rig/rig.go": text("package rig"),
		".devcontainer/devcontainer.json":         nil,
		"exercises/solution.go":                   nil,
		"exercises/TEACHING.md":                   text("## Bugs\r\nA spoiler.\r\n## Set-up\r\nInstall Go.\r\n## Cheats\r\nA spoiler.\r\n"),
	}
	listed := catalog.Tree{
		e.Rel("notes.txt"): nil,
		catalog.Practice + "/internal/oracle/oracle.go": text("package oracle"),
		e.Rel("try.go"):                  toy.Solution,
		e.Rel("given_hidden.go"):         text("package abs"),
		e.Rel("abs_Hidden_test.go"):      text(`package abs_test; import _ "` + c.Module + `/exercises/practice/internal/oracle"`),
		e.Rel("testdata/hidden/out.txt"): nil,
		"step01-x/solutions-for-TAs.md":  nil,
		"step01-x/solutions/a.go":        nil,
		"final/marks.csv":                nil,
		"final/for-TAs/README.md":        nil,
	}
	unlisted := catalog.Tree{
		answerPath:                              toy.Solution,
		e.Rel("_saved/answer-1.go.txt"):         toy.Solution,
		"exercises/grades.csv":                  nil,
		catalog.Practice + "/02a-exam/given.go": text(`package exam; import _ "` + c.Module + `/exercises/practice/internal/rig"`),
		"exercises/GRADING.md":                  nil,
		"exercises/main_test.go":                nil,
		"exercises/internal/toy/toy.go":         nil,
		".git/HEAD":                             nil,
	}
	for _, files := range []catalog.Tree{in, listed, unlisted} {
		check.OK(t, files.Overwrite(c.Root))
	}
	dir, student := filepath.Join(t.TempDir(), "hw1"), t.TempDir()
	said := tool(t, c.Root, exitOK, "handout", dir, "01a")
	got := unzip(t, dir+".zip", student)
	for p := range in {
		check.Equal(t, p+" is handed out", true, slices.Contains(got, p))
	}
	for p := range listed {
		toy.Contains(t, said, p)
	}
	for _, p := range got {
		_, a := listed[p]
		_, b := unlisted[p]
		check.Equal(t, p+" is the teacher's", false, a || b || strings.Contains(p, "_key") || strings.Contains(p, "02a"))
	}
	_, kept, _ := strings.Cut(read(t, student, "exercises/TEACHING.md"), "## ")
	check.Equal(t, "what is left of the teacher's guide", "Set-up\nInstall Go.\n", kept)
	toy.Contains(t, tool(t, student, exitError, "check", "02a"), "holds only the assignment hw1")
	toy.Contains(t, tool(t, student, exitError, "solution", "01a"), "is a handout")
	toy.Contains(t, tool(t, student, exitError, "grade", t.TempDir()), "is a handout", "grade in the full course")
	toy.Contains(t, tool(t, c.Root, exitError, "handout", c.Path("final")), "is not empty")
}

func TestAHandoutThatWouldNotBuildIsRefused(t *testing.T) {
	t.Parallel()
	c, _ := toy.Course(t, catalog.Tree{
		"given.go":        []byte("package abs\nvar _ = limit"),
		"given_hidden.go": []byte("package abs\nconst limit = 1"),
	})
	toy.Contains(t, tool(t, c.Root, exitError, "handout", t.TempDir()), "does not build without "+toyDir+"given_hidden.go")
}

func TestAnUpdateLosesNoAnswer(t *testing.T) {
	t.Parallel()
	c, e := toy.Course(t, catalog.Tree{"given_old.go": []byte("package abs\nimport _ \"example.com/timerlab/step01-x/x\"\nconst Limit = 1")})
	toy.Write(t, c.Path("step01-x/x/x.go"), []byte("package x"))
	addExercise(t, c, "01b-untouched", "untouched")
	addExercise(t, c, "02a-next", "next")
	out, student := t.TempDir(), t.TempDir()
	handOut := func(name string, args ...string) string {
		tool(t, c.Root, exitOK, append([]string{"handout", filepath.Join(out, name)}, args...)...)
		unzip(t, filepath.Join(out, name+".zip"), student)
		return tool(t, student, exitOK)
	}
	toy.Contains(t, handOut("hw1", "01", "01a=7.5"), "Assignment hw1", "7.5 points", " 10 points", "0/2 done")
	toy.Write(t, filepath.Join(student, answerPath), toy.Solution)
	packed := filepath.Join(out, "answers.zip")
	toy.Contains(t, tool(t, student, exitOK, "pack", packed), "01b-untouched is not started")

	// The teacher tries the handout, renames a file and corrects both starters.
	tool(t, filepath.Join(out, "hw1"), exitOK)
	check.OK(t, os.Rename(filepath.Join(e.Dir, "given_old.go"), filepath.Join(e.Dir, "given.go")))
	for _, name := range []string{toy.Name, "01b-untouched"} {
		toy.Write(t, c.Path(catalog.Practice, name, "_key/variants.diff"), []byte(strings.Replace(toy.Variants, "return 0", "return 0 * n", 1)))
	}
	toy.Contains(t, handOut("hw1"), "have moved to exercises/_saved/", "01b-untouched has a new starter", "7.5 points", "1/2 done")
	toy.Contains(t, read(t, student, catalog.Practice, "01b-untouched/answer.go"), "return 0 * n")

	// A note in a starter is the learner's too.
	noted := read(t, student, catalog.Practice, "01b-untouched/answer.go") + "// Ask about this.\n"
	toy.Write(t, filepath.Join(student, catalog.Practice, "01b-untouched/answer.go"), []byte(noted))
	check.OK(t, os.RemoveAll(filepath.Join(student, placed))) // as in a fresh clone of their repository
	toy.Write(t, c.Path("step01-x/x/x.go"), []byte("package x\nconst New = 1"))
	toy.Contains(t, handOut("hw2", "02a"), "Assignment hw2", "0/1 done", "Next: 02a")
	check.Equal(t, "01b", noted, read(t, student, catalog.Practice, "01b-untouched/answer.go"))
	toy.Contains(t, tool(t, student, exitOK, "check", "01a"), "Solved.")

	toy.Write(t, filepath.Join(student, catalog.Practice, "02a-next/answer.go"), []byte("package next\nfunc Abs(n int) int { return n }"))
	pack := func(meantFor string) {
		t.Helper()
		toy.Contains(t, tool(t, student, exitOK, "pack", packed), "hw1: 01a-absolute passes", "hw2: 02a-next does not pass")
		check.Equal(t, "packed", []string{answerPath, catalog.Practice + "/02a-next/answer.go"}, unzip(t, packed, t.TempDir()))
		toy.Contains(t, read(t, packed)+"$", "format 1\nassignment "+meantFor+"$")
	}
	pack("hw2")
	handOut("hw1") // a correction
	pack("hw2\nassignment hw1")
}

// unzip unpacks over whatever dir holds, and returns the zip's paths.
func unzip(t *testing.T, file, dir string) (paths []string) {
	t.Helper()
	z, err := zip.OpenReader(file)
	check.OK(t, err)
	check.Close(t, z)
	for _, f := range z.File {
		data, err := fs.ReadFile(z, f.Name)
		check.OK(t, err)
		toy.Write(t, filepath.Join(dir, f.Name), data)
		check.OK(t, os.Chmod(filepath.Join(dir, f.Name), f.Mode()))
		paths = append(paths, f.Name)
	}
	return paths
}
