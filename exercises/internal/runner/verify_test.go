package runner

import (
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestInspect(t *testing.T) {
	for _, tc := range []struct {
		file, content string
		fresh         bool
		want          []string
	}{
		{"answer.go", string(toy.Solution), false, nil},
		{"answer.go", string(toy.Solution), true, []string{"answer.go is not the starter: go run ./exercises reset 01a"}},
		{"extra.go", "package abs", true, []string{"given code belongs in given*.go, not in extra.go"}},
		{"exercise.sum", "0 abs_test.go\n", true, []string{"exercise.sum is out of date: go run ./exercises verify 01a"}},
		{"given.go", "//go:build linux\n", true, []string{`given.go: a build tag and "Needs Linux." in README.md go together`}},
		{"hints.md", "## Hint 1\nOne.", true, []string{`hints.md needs two or more hints, each under "## Hint N"`}},
		{"_key/explanation.md", "\n", true, []string{"_key/explanation.md is missing or empty"}},
		{"_key/variants.diff", "=== starter\n", false, []string{"it needs two or more wrong answers", "starter is the same as solution"}},
	} {
		_, e := toy.Course(t, catalog.Tree{tc.file: []byte(tc.content)})
		set, err := e.Variants()
		check.OK(t, err)
		check.Equal(t, tc.file, tc.want, inspect(e, set, tc.fresh))
	}
}
