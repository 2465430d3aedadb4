//go:build e2e

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestAnExerciseThatImportsAMovedPackageGradesWhole(t *testing.T) {
	t.Parallel()
	solution := toy.Answer("if n < 0 {\n\t\treturn -n\n\t}\n\treturn n + fdtest.Zero", oldKit)
	c, e := toy.Course(t, catalog.Tree{
		"_key/solution.go":   solution,
		"_key/variants.diff": []byte(toy.Variants + "\n=== wrong blank: imports more\n@@ import \"example.com/timerlab/step04-sorted-list/trace\"\n@@ body Abs\n+return trace.Zero + 1\n"),
		"given.go":           []byte("\uFEFFpackage abs\r\nimport _ \"example.com/timerlab/exercises/practice/internal/rig\"\r\nimport _ `" + oldKit + "`\r\n"),
		"answer.go":          solution,
		"_saved/a.go.txt":    solution,
	})
	for _, pkg := range []string{"fdtest", "trace"} {
		toy.Write(t, c.Path(".kit", pkg, "x.go"), []byte("package "+pkg+"\nconst Zero = 0"))
	}
	toy.Write(t, c.Path(catalog.Practice, "internal/rig/rig.go"), []byte("package rig\nimport _ \""+oldKit+"\""))
	class := t.TempDir()
	toy.Write(t, filepath.Join(class, "ana", answerPath), solution)

	toy.Contains(t, tool(t, c.Root, exitOK, "grade", "-no-sandbox", "-format", "csv", class), "ana,100,100", toyDir+"given.go now imports its packages from their new places")
	toy.Contains(t, tool(t, c.Root, exitOK, "verify"), "3 wrong answers fail")
	toy.Contains(t, tool(t, c.Root, exitOK, "check", "01a"), "Solved.")
	check.Equal(t, "the answer", strings.Replace(string(solution), "step03-timerfd/kit", ".kit", 1), read(t, e.Dir, "answer.go"))
	check.Equal(t, "a saved copy", string(solution), read(t, e.Dir, "_saved/a.go.txt"))
}
