package runner

import (
	"math"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// outcome has a test for each letter, which passes if that is a capital. A C is
// a core test.
func outcome(letters string) (res Result) {
	for l := range strings.SplitSeq(letters, "") {
		name := strings.ToUpper(l)
		res.Tests = append(res.Tests, Test{Name: name, Verdict: map[bool]Verdict{true: Passed, false: Failed}[l == name], core: name == "C"})
	}
	return res
}

func TestCredit(t *testing.T) {
	const write = "write the missing part"
	for _, tc := range []struct {
		rule, kind, starter, empty, answer string
		want                               float64
	}{
		{"it starts from the starter", write, "ABdef", "abdef", "ABDef", 33},
		{"breaking a rule costs one", write, "ABdef", "abdef", "aBDef", 0},
		{"it is never negative", write, "ABdef", "abdef", "abdef", 0},
		{"empty bodies earn nothing", write, "Abdef", "aBDef", "aBDef", 0},
		{"and are where it starts", write, "Abdef", "aBDef", "ABDEf", 67},
		{"unless they pass everything", write, "Abdef", "ABDEF", "ABDEf", 75},
		{"a core test costs half", write, "abcde", "abcde", "ABcDE", 50},
		{"but gives nothing", write, "abcde", "abcde", "Abcde", 20},
		{"another test costs its share", write, "abcde", "abcde", "ABCDe", 80},
		{"a bug of the starter's costs half", catalog.FindTheBug, "Abdef", "abdef", "ABDEf", 50},
		{"a new bug costs its share", catalog.FindTheBug, "Abdef", "abdef", "aBDEF", 75},
		{"core tests take the starter's place", catalog.FindTheBug, "Abcde", "abcde", "ABCDe", 75},
	} {
		got, _ := rubricFrom(&catalog.Exercise{Kind: tc.kind}, outcome(tc.starter), outcome(tc.empty)).Credit(outcome(tc.answer))
		check.Equal(t, tc.rule, tc.want, math.Round(got))
	}
}

func TestATestThatWouldNotCountIsRefused(t *testing.T) {
	const test = "\nimport \"testing\"\nfunc TestSecret(t *testing.T) {}\n"
	for name, head := range map[string]string{
		"hidden_test.go":       "package abs",
		"hidden_tests.go":      "package abs_test",
		"given_hidden.go":      "package abs",
		"_hidden_test.go":      "package abs_test",
		"_key/hidden_test.go":  "package abs_test",
		"hidden_plan9_test.go": "package abs_test",
		"hidden_tag_test.go":   "//go:build hidden\n\npackage abs_test",
	} {
		c, e := toy.Course(t, catalog.Tree{name: []byte(head + test)})
		_, err := NewRubric(t.Context(), &Runner{Course: c}, e)
		check.Error(t, "TestSecret in "+e.Rel(name)+" would not count", err)
	}
}
