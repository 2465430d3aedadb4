package catalog

import (
	"strings"
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
)

const solution = `package p

import (
	"math/rand/v2"
	"sort"
)

type T[K any] struct{}

// M sorts.
func (t *T[K]) M(s []int) {
	sort.Ints(s)

	s[0] = pick()
	s[1] = pick()
}

// pick picks.
func pick() int { return rand.Int() }
`

func TestEdits(t *testing.T) {
	for _, tc := range []struct {
		name, hunks string
		replace     []string // what turns the solution into the wanted starter
	}{
		{"a hunk ignores indentation and blank lines",
			"@@\n sort.Ints(s)\n-s[0]   = pick()\n+s[0] = 1",
			[]string{"s[0] = pick()", "s[0] = 1"}},
		{"an ellipsis removes up to the next line, and an unused import goes",
			"@@\n func (t *T[K]) M(s []int) {\n-...\n s[1] = pick()",
			[]string{"\t\"sort\"\n", "", "\tsort.Ints(s)\n\n\ts[0] = pick()\n", ""}},
		{"a variable named like a package does not keep its import",
			"@@ body T.M\n+var sort struct{ n int }\n+s[0] = sort.n",
			[]string{"\t\"sort\"\n", "", "sort.Ints(s)\n\n\ts[0] = pick()\n\ts[1] = pick()", "var sort struct{ n int }\n\ts[0] = sort.n"}},
		{"a declaration goes with its comment",
			"@@ remove pick",
			[]string{"\t\"math/rand/v2\"\n", "", "\n// pick picks.\nfunc pick() int { return rand.Int() }\n", ""}},
		{"an import can be added",
			"@@ import \"slices\"\n@@\n-sort.Ints(s)\n+slices.Sort(s)",
			[]string{`"sort"`, `"slices"`, "sort.Ints", "slices.Sort"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			set, err := derive([]byte(solution), "=== starter\n"+tc.hunks)
			check.OK(t, err)
			check.Equal(t, "starter", strings.NewReplacer(tc.replace...).Replace(solution), string(set.Starter.Source))
		})
	}
}

func TestEverySectionStartsFromTheSolution(t *testing.T) {
	set, err := derive([]byte(solution), "=== starter\n@@ remove pick\n=== wrong w: is wrong\n")
	check.OK(t, err)
	check.Equal(t, "wrong answers", []Variant{{Wrong, "w", "is wrong", []byte(solution)}}, set.Wrong)
}

func TestTheEmptyAnswerKeepsOnlyConstructors(t *testing.T) {
	got, err := Emptied([]byte(`package p
import "os"
func New() *T { return &T{} }
func (t *T) NewPair() (a, b int, err error) { return 1, 2, os.ErrClosed }
func run() { println() }`))
	check.OK(t, err)
	check.Equal(t, "source", strings.Fields(`package p
func New() *T { return &T{} }
func (t *T) NewPair() (a, b int, err error) { return *new(int), *new(int), *new(error) }
func run() { return }`), strings.Fields(string(got)))
}

func TestAnEditThatDoesNotFitIsAnError(t *testing.T) {
	for diff, want := range map[string]string{
		"=== starter\n@@\n-nothing":                 "line 2: the hunk fits in 0 places",
		"=== starter\n@@\n+s = nil":                 "must fit in one",
		"=== starter\n@@\n sort.Ints(s)\n-...":      "fits in 0 places",
		"=== starter\n@@ body M\n+return":           "no function M",
		"=== starter\n@@ remove x":                  "no declaration of x",
		"=== starter\n@@ bdy pick":                  "unknown edit",
		"=== starter\n@@ body pick\n+return (":      "valid Go",
		"=== starter\n@@ body pick\nreturn 1":       "line 3: want",
		"=== starter\n=== wrong solution: a secret": "is taken",
		"=== wrong w: alone":                        `no "=== starter"`,
	} {
		_, err := derive([]byte(solution), diff)
		check.Error(t, want, err)
	}
}
