package toy

import (
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// The files that a student types in the toy course's lab04, and in the step before.
const (
	Low     = "step04-toy/low/low.go"
	High    = "step04-toy/high/high.go"
	Earlier = "step01-toy/unit/unit.go"
)

// AddSteps adds two steps to the toy course. Of the six tests that count in lab04,
// one in each package passes with empty bodies, which leaves one to earn in low, and
// three in high.
func AddSteps(t *testing.T, c *catalog.Course) {
	t.Helper()
	files := catalog.Tree{}
	for name, text := range steps {
		files[name] = []byte(strings.ReplaceAll(text, "MODULE", c.Module))
	}
	check.OK(t, files.Overwrite(c.Root))
}

// Typed returns a file of a student's, in the package of a path, with these declarations.
func Typed(c *catalog.Course, name, declarations string) []byte {
	head := map[string]string{Low: "package low\n", High: "package high\nimport \"MODULE/step04-toy/low\"\n", Earlier: "package unit\n"}[name]
	return []byte(strings.ReplaceAll(head+declarations+"\n", "MODULE", c.Module))
}

// Right answers, written another way than the course's.
const (
	RightLow  = "func Double(n int) int { return n + n }"
	RightHigh = "func Quadruple(n int) int { return 2 * low.Double(n) }"
)

var steps = map[string]string{
	".kit/kit.go":                     "package kit\n",
	".devcontainer/devcontainer.json": "",
	"step01-toy/README.md":            "",
	"step04-toy/README.md":            "",

	Earlier: "package unit\nfunc Two() int { return 2 }\n",
	Low:     "package low\nimport \"MODULE/step01-toy/unit\"\nfunc Double(n int) int { return unit.Two() * n }\n",
	High:    "package high\nimport \"MODULE/step04-toy/low\"\nfunc Quadruple(n int) int { return low.Double(low.Double(n)) }\n",

	"step01-toy/unit/unit_test.go": "package unit\nimport \"testing\"\nfunc TestTwo(t *testing.T) { if Two() != 2 { t.Fail() } }\n",
	"step04-toy/low/name.go":       "package low\n\n// The rest of this file arrives finished.\n\nfunc name() string { return \"Double\" }\n",
	"step04-toy/low/low_test.go": `package low
import ("flag"; "testing")
func init() { testing.Init(); flag.Set("test.failfast", "true") }
func TestZero(t *testing.T) { if Double(0) != 0 { t.Fail() } }
func TestOne(t *testing.T) { if Double(1) != 2 { t.Error(name(), "of 1 is", Double(1)) } }
`,
	"step04-toy/high/high_test.go": `package high
import ("fmt"; "testing")
func TestRules(t *testing.T) {
	for _, n := range []int{0, 1, -1, 10} {
		t.Run(fmt.Sprintf("it's right (for %d)", n), func(t *testing.T) { if Quadruple(n) != 4*n { t.Error("got", Quadruple(n)) } })
	}
}
`,

	// Not every system has these.
	"step04-toy/high/more_linux_test.go": "package high\nimport \"testing\"\nfunc TestLinux(t *testing.T) { t.Fail() }\n",
	"step04-toy/kernel/kernel.go":        "//go:build linux\n\npackage kernel\nfunc Call() {}\n",
	"step04-toy/kernel/kernel_test.go":   "package kernel\nimport \"testing\"\nfunc TestCall(t *testing.T) { t.Fail() }\n",
}
