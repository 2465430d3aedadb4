//go:build e2e && linux

// The tests that start the compiler take minutes, so a plain "go test" leaves
// them out:
//
//	go test -tags e2e ./exercises/...

package main

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func realCourse(t *testing.T) *catalog.Course {
	c, err := catalog.Find(".")
	check.OK(t, err)
	return c
}

// goCommand runs the go command in dir, and checks whether it succeeds.
func goCommand(t *testing.T, dir string, succeeds bool, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off")
	out, err := cmd.CombinedOutput()
	check.Equal(t, "success of go "+strings.Join(args, " ")+", which said:\n"+string(out), succeeds, err == nil)
	return string(out)
}

func TestEndToEndTheHandoutWorksAndHoldsNoAnswer(t *testing.T) {
	t.Parallel()
	c, dir := realCourse(t), t.TempDir()

	// The student's folder has every Go file of the first release, and an answer.
	// None of those files compiles, as none need once its neighbours have changed.
	released, err := os.ReadFile(c.Path("exercises/internal/catalog/released.txt"))
	check.OK(t, err)
	for name := range strings.FieldsSeq(string(released)) {
		pkg := strings.NewReplacer("exercises", "main").Replace(path.Base(path.Dir(name)))
		toy.Write(t, filepath.Join(dir, name), []byte("package "+pkg+"\nvar _ = stale\n"))
	}
	const answer = "exercises/practice/02b-keep-the-beat/answer.go"
	toy.Write(t, filepath.Join(dir, answer), []byte("// Mine.\npackage beat\nfunc half("))

	fresh := filepath.Join(t.TempDir(), "class")
	if said := tool(t, c.Root, exitOK, "handout", fresh); strings.Contains(said, "left out") {
		t.Errorf("the course has files that it does not name:\n%s", said)
	}
	unzip(t, fresh+".zip", dir)

	exercises, err := c.Select()
	check.OK(t, err)
	secrets := map[string][]byte{}
	for _, e := range exercises {
		set, err := e.Variants()
		check.OK(t, err)
		for _, v := range append(set.Wrong, set.Solution) {
			secrets[e.Name+" "+v.Name] = v.Source
		}
	}
	check.OK(t, filepath.WalkDir(dir, func(p string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if d.Name() == catalog.KeyDir || d.Name() == ".git" {
			t.Errorf("the handout has %s", p)
		}
		data, _ := os.ReadFile(p) // a folder has none
		for name, secret := range secrets {
			if bytes.Contains(data, secret) {
				t.Errorf("%s holds %s", p, name)
			}
		}
		return nil
	}))

	guide, err := os.ReadFile(filepath.Join(dir, "exercises", "TEACHING.md"))
	check.OK(t, err)
	toy.Contains(t, string(guide), "## Set-up")

	toy.Contains(t, goCommand(t, dir, true, "run", "./exercises"), "have moved to exercises/_saved/", "started  02b")
	for name := range strings.FieldsSeq(string(released)) {
		if data, _ := os.ReadFile(filepath.Join(dir, name)); bytes.Contains(data, []byte("var _ = stale")) {
			t.Errorf("%s is still the first release's", name)
		}
	}
	toy.Contains(t, read(t, dir, answer), "func half(")
	goCommand(t, dir, true, "build", "./...")
	first := exercises[0]
	plain := strings.Fields(first.GoTest())[1:]
	toy.Contains(t, goCommand(t, dir, false, plain...), "--- FAIL")
	toy.Write(t, filepath.Join(dir, first.Rel(catalog.AnswerFile)), secrets[first.Name+" solution"])
	goCommand(t, dir, true, plain...)
	toy.Contains(t, goCommand(t, dir, true, "run", "./exercises"), "done     "+first.Name)
}
