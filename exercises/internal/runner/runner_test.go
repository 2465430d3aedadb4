package runner

import (
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestScreenRefusesWhatReachesPastTheTests(t *testing.T) {
	const module = "example.com/m"
	for src, want := range map[string]string{
		`import "unsafe"`: `imports "unsafe"`,
		`import f "flag"`: `imports "flag"`,
		`import "embed"`:  `imports "embed"`,
		`import "C"`:      `imports "C"`,
		`import "example.com/m/exercises/practice/01a-x/_key"`: "may not use",
		`import "example.com/m/exercises/internal/receipt"`:    "may not use",
		`import "example.com/m/step01/../exercises"`:           "may not use",
		`import "example.org/download"`:                        "may not use",
		`const true = false`:                                   "redeclares Go's own true",
		"//go:norace\nfunc f() {}":                             "race detector",
		"\x00":                                                 "UTF-16",
		"func (":                                               "answer.go:2:7",
	} {
		check.Error(t, want, screen(module, "p", "answer.go", []byte("package p\n"+src)))
	}
	check.Error(t, "CR alone", screen(module, "p", "answer.go", []byte("// p\rpackage p\r")))
	check.Error(t, `answer.go:2 says "package main": restore that line to "package p"`, screen(module, "p", "answer.go", []byte("// Mine.\npackage main")))
	check.Error(t, "is empty", screen(module, "p", "answer.go", []byte("\n")))
	check.OK(t, screen(module, "p", "answer.go", []byte(`package p
		import ("os"; "example.com/m/step01-x/y"; "example.com/m/final/timer"; "golang.org/x/sys/unix")
		func min(a, b int) int
		func (T) len() int`)))
}

func TestLongOutputKeepsBothEnds(t *testing.T) {
	got := clip("first\n" + strings.Repeat("noise\n", 998) + "last")
	toy.Contains(t, got, "first\n", "[960 more lines]", "\nlast")
}

func TestCopiedTestsThatImportTheOriginalAreRefused(t *testing.T) {
	c, e := toy.Course(t, catalog.Tree{"abs_test.go": []byte(`package abs_test; import "m/exercises/practice/02a-original"`)})
	_, err := (&Runner{Course: c}).Run(t.Context(), e, toy.Solution, Everything)
	check.Error(t, "abs_test.go imports 02a-original", err)
}

func TestAnEmptyLoopIsNotBlamedOnTheFirstLine(t *testing.T) {
	const dump = "goroutine 7 [running]:\nm/abs.Abs(...)\n\t/e/answer.go:1\nm/abs_test.TestX(0x1)\n\t/e/abs_test.go:11 +0x1\n"
	check.Equal(t, "report", "in Abs at answer.go\nin TestX at abs_test.go:11", condense(dump, "/e"))
}
