//go:build e2e

package runner

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestTheUsersSettingsDoNotSwayAMark(t *testing.T) {
	c, e := toy.Course(t, nil)
	toy.Write(t, filepath.Join(filepath.Dir(c.Root), "go.work"), []byte("go 1.27.0\n"))
	for name, value := range map[string]string{"GOFLAGS": "-race -mod=vendor", "GOOS": "plan9", "GO111MODULE": "off", "GOTRACEBACK": "none"} {
		t.Setenv(name, value)
	}
	res, err := (&Runner{Course: c, Limit: time.Minute}).Run(t.Context(), e, toy.Answer("if n < 0 { panic(n) }; return n"), Everything)
	check.OK(t, err)
	check.Equal(t, res.Report(1), []Verdict{Passed, Passed, Panicked}, verdicts(res))
}

func TestAModuleThatCannotBeFetchedIsNotChargedToTheAnswer(t *testing.T) {
	c, e := toy.Course(t, nil)
	mod, err := os.ReadFile(c.Path(catalog.Practice, "go.mod"))
	check.OK(t, err)
	toy.Write(t, c.Path(catalog.Practice, "go.mod"), append(mod, "require github.com/google/go-cmp v0.7.0\n"...))
	sum, err := os.ReadFile("../../../go.sum")
	check.OK(t, err)
	toy.Write(t, c.Path(catalog.Practice, "go.sum"), sum)
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOPROXY", "off")
	r := &Runner{Course: c}
	_, err = r.Run(t.Context(), e, toy.Answer("_ = cmp.Equal; return n", "github.com/google/go-cmp/cmp"), Everything)
	check.Error(t, "whatever the answer", err)

	res, err := r.Run(t.Context(), e, toy.Answer("return n", "no/such/package"), Everything)
	check.OK(t, err)
	toy.Contains(t, res.Rejected, "does not compile", "answer.go:3")
}

// A faultyJail spoils the commands for which its functions, given their number
// from 1, report true.
type faultyJail struct {
	noJail
	build, test   func(n int) bool
	builds, tests int
}

func (j *faultyJail) Build(ctx context.Context, argv ...string) *exec.Cmd {
	j.builds++
	if j.build(j.builds) {
		argv = append(argv, "-toolexec=no-such-compiler")
	}
	return j.noJail.Build(ctx, argv...)
}

func (j *faultyJail) Test(ctx context.Context, binary string, args ...string) (*exec.Cmd, error) {
	j.tests++
	if j.test(j.tests) {
		binary, args = "go", []string{"no-such-command"}
	}
	return j.noJail.Test(ctx, binary, args...)
}

func TestAMachineThatFailsIsNotChargedToTheAnswer(t *testing.T) {
	t.Parallel()
	c, e := toy.Course(t, nil)
	never, always := func(int) bool { return false }, func(int) bool { return true }
	for name, tc := range map[string]struct {
		jail *faultyJail
		want string // or the answer passes
	}{
		"the compiler never starts": {&faultyJail{build: always, test: never}, "whatever the answer"},
		"the compiler fails once":   {&faultyJail{build: func(n int) bool { return n == 1 }, test: never}, ""},
		"no test starts":            {&faultyJail{build: never, test: always}, "whatever the answer"},
		"one test does not start":   {&faultyJail{build: never, test: func(n int) bool { return n == 3 }}, "TestPositive of 01a-absolute could not be started"},
	} {
		res, err := (&Runner{Course: c, Jail: tc.jail, Limit: time.Minute}).Run(t.Context(), e, toy.Solution, Everything)
		if tc.want != "" {
			check.Error(t, tc.want, err)
		} else {
			check.Equal(t, name+": solved", true, err == nil && res.Solved())
		}
	}
}

// raceTest is another test for the toy exercise.
func raceTest(t *testing.T) (*catalog.Course, *catalog.Exercise) {
	c, e := toy.Course(t, nil)
	src, err := e.Read("abs_test.go")
	check.OK(t, err)
	toy.Write(t, filepath.Join(e.Dir, "abs_test.go"), append(src, `
//timerlab:race
func TestTwoAtOnce(t *testing.T) {
	done := make(chan int)
	go func() { done <- abs.Abs(1) }()
	abs.Abs(1)
	<-done
}`...))
	return c, e
}

var racy = toy.Answer("calls++\nreturn max(n, -n) }\nvar calls int\nfunc _() {")

func TestARaceFailsItsTest(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("gcc"); err != nil || !strings.HasSuffix(runtime.GOARCH, "64") {
		t.Skip(errNoDetector)
	}
	c, e := raceTest(t)
	res, err := (&Runner{Course: c, Limit: time.Minute}).Check(t.Context(), e, racy, Everything)
	check.OK(t, err)
	check.Equal(t, res.Report(1), []Verdict{Passed, Passed, Passed, Raced}, verdicts(res))
	toy.Contains(t, res.Report(1), "previous write in Abs at answer.go:4")
}

func TestWithoutTheDetectorGradingRefusesAndCheckSaysSo(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("the detector needs no C compiler here")
	}
	c, e := raceTest(t)
	t.Setenv("CC", "no-such-compiler")
	r := &Runner{Course: c, Limit: time.Minute}
	_, err := r.Run(t.Context(), e, toy.Solution, Everything)
	check.Error(t, "apt install gcc", err)
	res, err := r.Check(t.Context(), e, toy.Solution, Everything)
	check.OK(t, err)
	check.Equal(t, "solved", true, res.Solved())
	toy.Contains(t, strings.Join(res.Notes, "\n"), "data races, and this run could not")
}
