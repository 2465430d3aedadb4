// Package toy builds a tiny course for the tool's own tests, which must pass
// in a handout and whatever a learner has done to the real exercises.
package toy

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// Name is the toy course's one exercise. Of its three tests, the starter passes
// one, Half two and Solution all.
const Name = "01a-absolute"

// Answers to the exercise.
var (
	Solution = Answer("if n < 0 {\n\t\treturn -n\n\t}\n\treturn n")
	Half     = Answer("return n")
)

// Answer returns an answer.go with this body for "func Abs(n int) int".
func Answer(body string, imports ...string) []byte {
	var b bytes.Buffer
	b.WriteString("package abs\n\n")
	for _, p := range imports {
		b.WriteString("import \"" + p + "\"\n")
	}
	b.WriteString("func Abs(n int) int {\n\t" + body + "\n}\n")
	return b.Bytes()
}

// Course writes the toy course, with the exercise's files changed as given, in
// a temporary folder.
func Course(t *testing.T, changes catalog.Tree) (*catalog.Course, *catalog.Exercise) {
	t.Helper()
	if runtime.GOOS == "js" {
		t.Skip("the tool needs processes and a file system")
	}
	course, err := catalog.Find(".")
	check.OK(t, err)
	files := catalog.Tree{
		"go.mod": []byte("module " + course.Module + "\ngo 1.27.0\n"),
		"go.sum": nil,
		catalog.Practice + "/go.mod": []byte(strings.ReplaceAll(
			"module M/exercises/practice\ngo 1.27.0\nrequire M v0.0.0\nreplace M => ../..\n", "M", course.Module)),
	}
	check.OK(t, files.Add(course.Root, "exercises/internal/receipt"))
	exercise := catalog.Tree{
		"README.md":           []byte("# Absolute\n\nKind: write the missing part. Time: 5 minutes.\n\ngo run ./exercises check 01a\n"),
		"hints.md":            []byte("## Hint 1\n\nSigns.\n\n## Hint 2\n\nNegate.\n"),
		"answer.go":           Answer("return 0"),
		"abs_test.go":         []byte(strings.ReplaceAll(tests, "MODULE", course.Module)),
		"_key/solution.go":    Solution,
		"_key/variants.diff":  []byte(Variants),
		"_key/explanation.md": []byte("Two minuses.\n"),
	}
	for _, set := range []catalog.Tree{exercise, changes} {
		for name, data := range set {
			files[catalog.Practice+"/"+Name+"/"+name] = data
		}
	}
	dir := t.TempDir()
	check.OK(t, files.Write(dir))
	c, err := catalog.Find(dir)
	check.OK(t, err)
	e, err := c.One(Name)
	check.OK(t, err)
	return c, e
}

// Write writes a file, and the folders above it.
func Write(t *testing.T, file string, data []byte) {
	t.Helper()
	check.OK(t, os.MkdirAll(filepath.Dir(file), 0o777))
	check.OK(t, os.WriteFile(file, data, 0o666))
}

// Contains fails the test unless text contains every one of wants.
func Contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Fatalf("want %q in:\n%s", want, text)
		}
	}
}

// Variants is the exercise's variants.diff.
const Variants = `=== starter
@@ body Abs
+return 0

=== wrong same: forgets the sign
@@
-return -n
+return n

=== wrong flipped: negates the wrong half
@@
-if n < 0 {
+if n > 0 {
`

const tests = `package abs_test

import (
	"testing"

	abs "MODULE/exercises/practice/01a-absolute"
)

func want(t *testing.T, n, want int) {
	if got := abs.Abs(n); got != want {
		t.Errorf("Abs(%d) is %d, want %d", n, got, want)
	}
}

func TestZero(t *testing.T)     { want(t, 0, 0) }
func TestPositive(t *testing.T) { want(t, 1, 1) }
func TestNegative(t *testing.T) { want(t, -1, 1) }
`
