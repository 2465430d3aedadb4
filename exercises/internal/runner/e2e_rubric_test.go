//go:build e2e

package runner

import (
	"strings"
	"testing"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestVerifyHoldsAnExerciseToItsMarks(t *testing.T) {
	t.Parallel()
	const fourth = "package abs_test\nimport \"testing\"\nimport abs \"example.com/timerlab/exercises/practice/01a-absolute\"\n" +
		"func TestTwo(t *testing.T) { if abs.Abs(2) != 2 { t.Fail() } }"
	const weak = "package abs_test\nimport \"testing\"\nimport abs \"example.com/timerlab/exercises/practice/01a-absolute\"\n" +
		"func TestSign(t *testing.T) { if abs.Abs(-1) < 0 { t.Fail() } }"
	withFault := []byte(strings.Replace(toy.Variants, "wrong same", "fault same", 1))
	negative := strings.Replace(toy.Variants, "return 0", "return -1", 1)
	for name, tc := range map[string]struct {
		changes          catalog.Tree
		problems, advice string
	}{
		"the first release's format": {nil, "", `no "=== fault" variant`},
		"a fault that earns too much": {catalog.Tree{"_key/variants.diff": withFault, "more_test.go": []byte(fourth)},
			"same has the exercise's own fault, and earns 67%", ""},
		"a fault that is held to half": {catalog.Tree{"_key/variants.diff": withFault, "more_test.go": []byte(fourth),
			"core_test.go": []byte(strings.Replace(weak, "func", coreDirective+"\nfunc", 1))}, "", ""},
		"empty bodies pass, in the first release's format": {catalog.Tree{"_key/variants.diff": []byte(negative), "abs_test.go": []byte(weak)},
			"", "its bodies empty"},
		"empty bodies pass": {catalog.Tree{"_key/variants.diff": []byte(strings.Replace(negative, "wrong same", "fault same", 1)), "abs_test.go": []byte(weak)},
			"its bodies empty", ""},
	} {
		c, e := toy.Course(t, tc.changes)
		findings, err := Verify(t.Context(), &Runner{Course: c, Limit: time.Minute}, []*catalog.Exercise{e}, VerifyOptions{}, func(string, int) func() { return func() {} })
		check.OK(t, err)
		problems, advice := strings.Join(findings[0].Problems, "\n"), strings.Join(findings[0].Advice, "\n")
		check.Equal(t, name+": none of "+problems+advice, []bool{tc.problems == "", tc.advice == ""}, []bool{problems == "", advice == ""})
		toy.Contains(t, problems, tc.problems)
		toy.Contains(t, advice, tc.advice)
	}
}

func TestEveryUnsoundVariantIsReported(t *testing.T) {
	t.Parallel()
	c, e := toy.Course(t, catalog.Tree{
		"_key/solution.go": toy.Half,
		"_key/variants.diff": []byte("=== starter\n@@ body Abs\n+return 0\n" +
			"=== wrong right: is not wrong\n@@ body Abs\n+return n * n\n" +
			"=== wrong broken: does not compile\n@@ body Abs\n+return m\n"),
	})
	findings, err := Verify(t.Context(), &Runner{Course: c, Limit: time.Minute}, []*catalog.Exercise{e}, VerifyOptions{}, func(string, int) func() { return func() {} })
	check.OK(t, err)
	var got []string
	for _, p := range findings[0].Problems {
		first, _, _ := strings.Cut(p, "\n")
		got = append(got, first)
	}
	check.Equal(t, "problems", []string{
		"solution does not pass:",
		"no test catches right",
		"broken was not built, which is neither a pass nor a catch:",
	}, got)
}
