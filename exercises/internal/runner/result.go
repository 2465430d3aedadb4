package runner

import (
	"fmt"
	"strings"
)

// A Verdict is how one test ended, in words that follow its name.
type Verdict string

// The verdicts. Only Passed earns anything.
const (
	Passed      Verdict = "passed"
	Failed      Verdict = "failed"
	Raced       Verdict = "has a data race"
	Panicked    Verdict = "panicked"
	Deadlocked  Verdict = "deadlocked: every goroutine is waiting for another"
	Hung        Verdict = "hung: an endless loop, or a wait that nothing ends"
	OutOfMemory Verdict = "ran out of memory"
	Flooded     Verdict = "printed over 1 MB, and was stopped"
	Exited      Verdict = "ended the program before the test was over"
	Unwritten   Verdict = "needs a function that is not written yet"
	Skipped     Verdict = "was skipped"
	NotRun      Verdict = "was not run"
)

// A Test is the outcome of one top-level test function, or of one of a lab's rules.
type Test struct {
	Name    string
	Verdict Verdict
	Output  string // what it printed, shortened, if it did not pass

	core, race bool     // its directives
	subtests   []string // those that passed, if it did
}

// A Result is the outcome of one answer.
type Result struct {
	Rejected string // why the answer could not be built; then no test has run
	Tests    []Test

	// A lab's result has a part for each package, and the Tests of them all.
	Parts []Part

	// Only Check sets these.
	Notes    []string // how the run differed from the learner's folder, or from grading
	Unjudged bool     // grading could come out otherwise, whatever the tests say
}

// A Part is the outcome of one of a lab's packages.
type Part struct {
	Package string
	Result
}

// Count returns how many tests ended with v.
func (r Result) Count(v Verdict) int {
	n := 0
	for _, t := range r.Tests {
		if t.Verdict == v {
			n++
		}
	}
	return n
}

// Solved reports whether every test ran and passed.
func (r Result) Solved() bool {
	return !r.Unjudged && len(r.Tests) > 0 && r.Count(Passed) == len(r.Tests)
}

// Caught reports whether a test ran and found fault with the answer.
func (r Result) Caught() bool {
	return r.Count(Passed)+r.Count(Skipped)+r.Count(NotRun) < len(r.Tests)
}

// Report lists the tests, with the output of the first few that did not pass.
func (r Result) Report(details int) string {
	if r.Rejected != "" {
		return Indent(r.Rejected)
	}
	var list, output strings.Builder
	if r.Parts != nil {
		for _, p := range r.Parts {
			list.WriteString(Indent("package " + p.Package + "\n" + p.Report(details)))
		}
		return list.String()
	}
	for _, t := range r.Tests {
		switch t.Verdict {
		case Passed:
			fmt.Fprintf(&list, "  ok    %s\n", t.Name)
		case NotRun:
			fmt.Fprintf(&list, "  -     %s %s\n", t.Name, t.Verdict)
		default:
			fmt.Fprintf(&list, "  FAIL  %s\n", strings.TrimSuffix(t.Name+" "+string(t.Verdict), " "+string(Failed)))
			if details > 0 && t.Output != "" {
				details--
				fmt.Fprintf(&output, "\n%s:\n%s", t.Name, Indent(t.Output))
			}
		}
	}
	return list.String() + output.String()
}

// Indent sets text off from its heading.
func Indent(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n  ") + "\n"
}
