//go:build e2e

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
)

// edit replaces old in one of the toy exercise's files.
func edit(t *testing.T, root, name, old, replacement string) {
	t.Helper()
	text := read(t, root, toyDir+name)
	toy.Contains(t, text, old)
	toy.Write(t, filepath.Join(root, toyDir, name), []byte(strings.Replace(text, old, replacement, 1)))
}

func TestCheckAndPackGoByWhatWasIssued(t *testing.T) {
	t.Parallel()
	c, _ := toy.Course(t, catalog.Tree{"given.go": []byte("package abs\nimport \"example.com/timerlab/step01-x/unit\"\nconst one = unit.One\n")})
	toy.Write(t, c.Path("step01-x/unit/unit.go"), []byte("package unit\nconst One = 1\n"))
	student := filepath.Join(t.TempDir(), "class")
	tool(t, c.Root, exitOK, "handout", student)
	pack := func(root string) string { return tool(t, root, exitOK, "pack", filepath.Join(t.TempDir(), "a.zip")) }
	answer := func(root string, src []byte) { toy.Write(t, filepath.Join(root, toyDir, catalog.AnswerFile), src) }

	answer(student, toy.Half)
	edit(t, student, "abs_test.go", "want(t, -1, 1)", "")
	toy.Contains(t, tool(t, student, exitFailed, "check", "01a"), "FAIL  TestNegative", "abs_test.go has been changed")
	toy.Contains(t, pack(student), "does not pass yet")

	answer(student, toy.Answer("return max(n, minus*n)"))
	edit(t, student, "given.go", "const one", "const minus = -1\nconst one")
	toy.Contains(t, tool(t, student, exitFailed, "check", "01a"), "undefined: minus")
	toy.Write(t, filepath.Join(student, toyDir, "given2.go"), []byte("package abs\nconst minus = -1\n"))
	toy.Contains(t, tool(t, student, exitFailed, "check", "01a"), "undefined: minus", "Left out: given2.go")

	answer(student, toy.Solution)
	toy.Contains(t, pack(student), "01a-absolute passes")

	answer(student, toy.Answer("return max(n, one*n)"))
	toy.Write(t, filepath.Join(student, "step01-x/unit/unit.go"), []byte("package unit\nconst One = -1\n"))
	toy.Contains(t, pack(student), "cannot be judged", "step01-x/unit has been changed")

	// The full course has no originals, and its author may mean the change.
	answer(c.Root, toy.Half)
	edit(t, c.Root, "abs_test.go", "want(t, -1, 1)", "want(t, 2, 2)")
	toy.Contains(t, pack(c.Root), "cannot be judged")
	answer(c.Root, toy.Solution)
	edit(t, c.Root, "abs_test.go", "want(t, 2, 2)", "want(t, -2, 2)")
	toy.Contains(t, tool(t, c.Root, exitFailed, "check", "01a"), "abs_test.go has been changed", "verify 01a")
	tool(t, c.Root, exitOK, "verify")
	toy.Contains(t, tool(t, c.Root, exitOK, "check", "01a"), "Solved.")

	toy.Contains(t, tool(t, student, exitError, "grade", "-no-sandbox", filepath.Dir(student)), "is a handout")
}

func TestAnEarlierStarterIsNoAnswer(t *testing.T) {
	t.Parallel()
	c, _ := toy.Course(t, catalog.Tree{"_key/variants.diff": []byte(strings.Replace(toy.Variants, "+return 0", "+return +n", 1))})
	tool(t, c.Root, exitOK, "handout", filepath.Join(t.TempDir(), "class"))
	edit(t, c.Root, "_key/variants.diff", "+return +n", "+return 0")

	class, old := t.TempDir(), toy.Answer("return +n // with a comment that has changed")
	toy.Write(t, filepath.Join(class, "idle", toyDir, catalog.AnswerFile), old)
	toy.Write(t, filepath.Join(class, "loose", toyDir, catalog.AnswerFile), old)
	toy.Write(t, filepath.Join(class, "loose", "01a.go"), toy.Solution)
	toy.Contains(t, tool(t, c.Root, exitOK, "grade", "-no-sandbox", "-format", "csv", class), "idle,0,", "still the starter", "loose,100,")
}
