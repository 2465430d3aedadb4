package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
)

// VerifyOptions adjust what Verify demands and shows.
type VerifyOptions struct {
	Fresh   bool // answer.go must be the starter, as in a fresh clone
	Verbose bool // run every test of every variant, and keep the reports
}

// A Finding is the outcome for one exercise.
type Finding struct {
	Exercise *catalog.Exercise
	Variants catalog.VariantSet
	Skipped  string   // why the variants were derived but not tried, on this system
	Problems []string // none if the exercise is sound
	Advice   []string // what would make its marks better
	Details  string   // with VerifyOptions.Verbose

	trials []*trial // the solution, the starter, the others, and the empty answer
}

type trial struct {
	finding *Finding
	catalog.Variant
	result Result
}

// Verify proves that the exercises are sound: right answers pass, the starter
// and every wrong answer compile and fail, empty bodies earn nothing, and the
// exercise's own fault costs half. It records each exercise that is.
func Verify(ctx context.Context, r *Runner, exercises []*catalog.Exercise, opt VerifyOptions, progress Progress) ([]*Finding, error) {
	var findings []*Finding
	var trials []*trial
	for _, e := range exercises {
		set, err := e.Variants()
		f := &Finding{Exercise: e, Variants: set}
		findings = append(findings, f)
		if errors.Is(err, catalog.ErrNoKey) {
			return nil, fmt.Errorf("%s has no %s folder: %w", e.Name, catalog.KeyDir, err)
		}
		if err == nil && e.Runnable() {
			_, err = wholeSuite(e)
		}
		if err != nil {
			f.Problems = append(f.Problems, err.Error())
			continue
		}
		f.Problems = inspect(e, set, opt.Fresh)
		if !e.Runnable() {
			f.Skipped = "it needs Linux"
			continue
		}
		for _, v := range append(set.All(), set.Empty) {
			f.trials = append(f.trials, &trial{finding: f, Variant: v})
		}
		trials = append(trials, f.trials...)
	}

	tick := progress("verifying", len(trials))
	noDetector, err := Parallel(ctx, trials, func(ctx context.Context, t *trial) (_ bool, err error) {
		defer tick()
		mode := Everything
		if t.Role == catalog.Wrong && !opt.Verbose { // its mark does not matter
			mode = FirstFault
		}
		t.result, err = r.Run(ctx, t.finding.Exercise, t.Source, mode)
		if errors.Is(err, errNoDetector) {
			return true, nil
		}
		return false, err
	})
	if err != nil {
		return nil, err
	}
	for i, t := range trials {
		if noDetector[i] {
			t.finding.Skipped = errNoDetector.Error()
		}
	}
	for _, f := range findings {
		if f.trials != nil && f.Skipped == "" {
			f.assess(opt.Verbose)
		}
		if f.Problems == nil && !opt.Fresh {
			err = errors.Join(err, f.Exercise.Record())
		}
	}
	return findings, err
}

// assess judges the trials, and the marks that they would get.
func (f *Finding) assess(verbose bool) {
	for _, t := range f.trials {
		if problem := judge(t.Variant, t.result); problem != "" {
			f.Problems = append(f.Problems, problem)
		}
	}
	starter, empty := f.trials[1].result, f.trials[len(f.trials)-1].result
	ru := rubricFrom(f.Exercise, starter, empty)
	for _, t := range f.trials {
		percent, _ := ru.Credit(t.result)
		if t.Role == catalog.Fault && percent > half {
			f.Problems = append(f.Problems, fmt.Sprintf("%s has the exercise's own fault, and earns %.0f%%: put %s above a test that it fails", t.Name, percent, coreDirective))
		}
		if verbose {
			f.Details += fmt.Sprintf("\n--- %s (%.0f%%) %s\n%s", t.Name, percent, t.About, t.result.Report(2))
		}
	}
	// The first release had no "=== fault". An exercise without one is only advised.
	list := &f.Advice
	if slices.ContainsFunc(f.trials, func(t *trial) bool { return t.Role == catalog.Fault }) {
		list = &f.Problems
	} else if f.Exercise.Kind != catalog.FindTheBug { // or the starter is one
		f.Advice = append(f.Advice, `no "=== fault" variant shows that the exercise's own fault earns half at most`)
	}
	if empty.Solved() {
		*list = append(*list, "the solution passes with its bodies empty: add a test that they would fail")
	}
}

// judge says what is wrong, if a variant's result does not suit its role.
func judge(v catalog.Variant, res Result) string {
	right := v.Role == catalog.Solution || v.Role == catalog.Right
	switch {
	case v.Role == catalog.Empty: // nobody wrote it, so it may come to anything
	case res.Rejected != "":
		return v.Name + " was not built, which is neither a pass nor a catch:\n" + res.Report(1)
	case right && !res.Solved():
		return v.Name + " does not pass:\n" + res.Report(1)
	case !right && !res.Caught():
		return "no test catches " + v.Name
	}
	return ""
}

// inspect checks what can be seen without running anything.
func inspect(e *catalog.Exercise, set catalog.VariantSet, fresh bool) []string {
	var problems []string
	require := func(ok bool, format string, args ...any) {
		if !ok {
			problems = append(problems, fmt.Sprintf(format, args...))
		}
	}
	// A file that cannot be read fails its requirement, which names it.
	hints, _ := e.Hints()
	explanation, _ := e.Explanation()
	statement, _ := e.Read(catalog.Statement)
	command := "go run ./exercises check " + e.ID()
	require(len(hints) >= 2, `%s needs two or more hints, each under "## Hint N"`, catalog.HintsFile)
	require(explanation != "", "%s/explanation.md is missing or empty", catalog.KeyDir)
	require(strings.Contains(string(statement), command), "%s does not say %q", catalog.Statement, command)
	require(len(set.Wrong) >= 2, "it needs two or more wrong answers")

	all := set.All()
	for i, v := range all {
		for _, earlier := range all[:i] {
			require(!gosrc.Same(v.Source, earlier.Source), "%s is the same as %s", v.Name, earlier.Name)
		}
	}

	support, strays, _ := e.Support()
	for _, name := range append(support, catalog.KeyDir+"/solution.go") {
		src, _ := e.Read(name)
		tagged := bytes.Contains(src, []byte("//go:build "))
		require(tagged == e.Linux, `%s: a build tag and "Needs Linux." in %s go together`, name, catalog.Statement)
	}
	if fresh {
		answer, _ := e.Read(catalog.AnswerFile)
		require(bytes.Equal(answer, set.Starter.Source), "%s is not the starter: go run ./exercises reset %s", catalog.AnswerFile, e.ID())
		recorded, _ := e.Recorded()
		require(recorded, "%s is out of date: go run ./exercises verify %s", catalog.SumFile, e.ID())
		require(len(strays) == 0, "given code belongs in given*.go, not in %s", strings.Join(strays, ", "))
	}
	return problems
}
