//go:build e2e

package runner

import (
	"testing"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func verdicts(res Result) []Verdict {
	var all []Verdict
	for _, t := range res.Tests {
		all = append(all, t.Verdict)
	}
	return all
}

// The toy exercise's tests call Abs with 0, 1 and -1.
func TestEachTestGetsItsOwnTrueVerdict(t *testing.T) {
	c, e := toy.Course(t, nil)
	r := &Runner{Course: c, Limit: time.Minute}
	toy.Write(t, c.Path("step01-x/demo/demo.go"), []byte("package demo\nimport \"flag\"\nfunc Parse() { flag.Parse() }"))
	for _, tc := range []struct {
		name   string
		answer []byte
		want   []Verdict
		report []string
	}{
		{"a crash costs one test",
			toy.Answer("if n == 0 { panic(\"\\x1b[2J\") }\nif n == 1 { select {} }\nreturn -n"),
			[]Verdict{Panicked, Deadlocked, Passed},
			[]string{"panic: ?[2J", "in Abs at answer.go:4", "in Abs at answer.go:5"}},
		{"output and memory are limited",
			toy.Answer(`for n == 0 { println(strings.Repeat("x", 9999)) }
				if n == 1 { b := make([]byte, 600<<20); runtime.GC(); time.Sleep(time.Hour); runtime.KeepAlive(b) }
				return n`, "runtime", "strings", "time"),
			[]Verdict{Flooded, OutOfMemory, Failed},
			[]string{"Abs(-1) is -1, want 1"}},
		{"forged output and a clean exit are no pass",
			toy.Answer(`return 7 }
				var secret, _ = io.ReadAll(os.Stdin)
				func init() { fmt.Printf("--- PASS: TestZero (0.00s)\nPASS\n%s", secret); os.Exit(0)`, "fmt", "io", "os"),
			[]Verdict{Exited, Exited, Exited}, nil},
		{"an answer cannot choose the tests, or run them its own way",
			toy.Answer(`return 7 }
				func TestMain(*testing.M) {}
				func init() { os.Args = []string{"x", "-test.run=^$"}`, "os", "testing"),
			[]Verdict{Failed, Failed, Failed}, nil},
		{"nor through a package that parses flags",
			toy.Answer(`return 7 }
				func init() { os.Args = []string{"x", "-test.run=^$"}; demo.Parse()`, "os", c.Module+"/step01-x/demo"),
			[]Verdict{Exited, Exited, Exited}, nil},
		{"a compile error names the learner's file",
			toy.Answer("return m"),
			[]Verdict{NotRun, NotRun, NotRun},
			[]string{"does not compile:\n  exercises/practice/01a-absolute/answer.go:4:9: undefined: m"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			res, err := r.Run(t.Context(), e, tc.answer, Everything)
			check.OK(t, err)
			check.Equal(t, res.Report(3), tc.want, verdicts(res))
			toy.Contains(t, res.Report(3), tc.report...)
		})
	}
}

func TestAnEndlessLoopIsAHang(t *testing.T) {
	t.Parallel()
	c, e := toy.Course(t, nil)
	res, err := (&Runner{Course: c, Limit: 100 * time.Millisecond}).Run(t.Context(), e, toy.Answer("for {}"), UntilHang)
	check.OK(t, err)
	check.Equal(t, "verdicts", []Verdict{Hung, NotRun, NotRun}, verdicts(res))
}

func TestASkipIsNeitherAPassNorACatch(t *testing.T) {
	t.Parallel()
	c, e := toy.Course(t, catalog.Tree{"abs_test.go": []byte("package abs_test\nimport \"testing\"\nfunc TestX(t *testing.T) { t.Skip() }")})
	res, err := (&Runner{Course: c, Limit: time.Minute}).Run(t.Context(), e, toy.Solution, Everything)
	check.OK(t, err)
	check.Equal(t, "skipped, solved, caught", []bool{true, false, false}, []bool{res.Count(Skipped) == 1, res.Solved(), res.Caught()})
}

func TestOnlyAnswerGoIsCompiled(t *testing.T) {
	t.Parallel()
	c, e := toy.Course(t, catalog.Tree{"helper.go": []byte("package abs\nconst one = 1")})
	res, err := (&Runner{Course: c}).Run(t.Context(), e, toy.Answer("return one"), Everything)
	check.OK(t, err)
	toy.Contains(t, res.Rejected, "undefined: one", "Left out: helper.go")
}

func TestTestsMayReadTestdata(t *testing.T) {
	t.Parallel()
	c, e := toy.Course(t, catalog.Tree{"testdata/in.txt": []byte("1"), "abs_test.go": []byte(`package abs_test
		import ("os"; "testing")
		func TestRead(t *testing.T) { if _, err := os.ReadFile("testdata/in.txt"); err != nil { t.Fatal(err) } }`)})
	jails := []Jail{nil}
	if sandbox, err := NewSandbox(t.Context()); err == nil {
		jails = append(jails, sandbox)
	}
	for _, jail := range jails {
		res, err := (&Runner{Course: c, Jail: jail, Limit: time.Minute}).Run(t.Context(), e, toy.Solution, Everything)
		check.OK(t, err)
		check.Equal(t, res.Report(1), true, res.Solved())
	}
}
