package runner

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
	"example.com/timerlab/exercises/internal/lab"
)

// NotStarted is why a package that is not in the answer has no test run.
const NotStarted = "It is not started."

// A LabSuite is a lab, and the tests of each of its packages.
type LabSuite struct {
	*lab.Lab
	suites []suite
}

// NewLabSuite reads a lab's tests.
func NewLabSuite(ctx context.Context, r *Runner, l *lab.Lab) (LabSuite, error) {
	ls := LabSuite{Lab: l}
	for _, p := range l.Packages {
		s := suite{name: l.Name, module: ".", folder: p.Dir, pkg: p.Name, given: p.Fixed}
		s.starter = func() (catalog.Tree, error) { return maps.Clone(p.Stubs), nil }
		files := p.Tests()
		for _, name := range slices.Sorted(maps.Keys(files)) {
			f, err := gosrc.Parse(name, files[name])
			if err != nil {
				return ls, err
			}
			if catalog.HeldBack(name) && f.Name.Name == p.Name {
				return ls, fmt.Errorf("%s must be in package %s_test, or a student who has used one of its names would get 0", name, p.Name)
			}
			s.tests = append(s.tests, testsIn(f)...)
		}
		var err error
		s.tests, err = r.splitRules(ctx, s, p.Solution)
		if err != nil {
			return ls, err
		}
		ls.suites = append(ls.suites, s)
	}
	return ls, nil
}

// splitRules puts its subtests in the place of a test like TestQueueRules, or a
// student who broke one rule would fare like one who broke them all. Only running
// it, on the course's own code, shows what they are.
func (r *Runner) splitRules(ctx context.Context, s suite, solution catalog.Tree) (tests []Test, err error) {
	all := s.tests
	s.tests = slices.DeleteFunc(slices.Clone(all), func(t Test) bool { return !strings.Contains(t.Name, "Rules") })
	if len(s.tests) == 0 {
		return all, nil
	}
	res, err := r.runTheCourses(ctx, s, solution)
	if err != nil {
		return nil, err
	}
	for _, t := range all {
		i := slices.IndexFunc(res.Tests, func(ran Test) bool { return ran.Name == t.Name })
		if i < 0 || res.Tests[i].subtests == nil {
			tests = append(tests, t)
			continue
		}
		for _, name := range res.Tests[i].subtests {
			t.Name = name
			tests = append(tests, t)
		}
	}
	return tests, nil
}

// runTheCourses runs s on the course's own code, which must pass.
func (r *Runner) runTheCourses(ctx context.Context, s suite, solution catalog.Tree) (Result, error) {
	res, err := r.run(ctx, s, solution, Everything)
	if err == nil && !res.Solved() {
		err = fmt.Errorf("%s cannot be tested: the course's own %s does not pass:\n%s", s.name, s.folder, res.Report(1))
	}
	return res, err
}

var subtestStart = regexp.MustCompile(`(?m)^=== RUN +(\S+/\S*)$`)

// subtestsIn returns the subtests that passed, less those that only hold others.
func subtestsIn(output string) (names []string) {
	for _, m := range subtestStart.FindAllStringSubmatch(output, -1) {
		if strings.Contains(output, "--- PASS: "+m[1]+" ") && !strings.Contains(output, "--- PASS: "+m[1]+"/") {
			names = append(names, m[1])
		}
	}
	return names
}

// RunLab tests an answer to a lab, a package at a time, over the course's earlier
// steps. Each is built on those of the answer's packages that have passed, and
// otherwise on the course's, so that a fault costs only its own package's tests.
func (r *Runner) RunLab(ctx context.Context, ls LabSuite, answer catalog.Tree, mode Mode) (Result, error) {
	var all Result
	var passed, built []*lab.Package
	for i, p := range ls.Packages {
		s := ls.suites[i]
		res := Result{Rejected: NotStarted, Tests: s.tests}
		if len(answer.In(p.Dir)) > 0 {
			var err error
			res, err = r.runOver(ctx, s, append(passed, p), answer, mode)
			if err == nil && res.Rejected != "" && len(built) > len(passed) { // it may need what the student added to one
				res, err = r.runOver(ctx, s, append(built, p), answer, mode)
			}
			if err != nil {
				return Result{}, err
			}
		}
		if res.Rejected == "" {
			built = append(built, p)
		}
		if res.Solved() {
			passed = append(passed, p)
		}
		all.Parts = append(all.Parts, Part{p.Name, res})
		for _, t := range res.Tests {
			t.Name = p.Name + "." + t.Name
			all.Tests = append(all.Tests, t)
		}
	}
	return all, nil
}

// runOver runs s with the answer's version of these packages. A file that the answer
// lacks is there as it arrived: a stub, or finished.
func (r *Runner) runOver(ctx context.Context, s suite, packages []*lab.Package, answer catalog.Tree, mode Mode) (Result, error) {
	files := catalog.Tree{}
	s.given = catalog.Tree{}
	s.replaced = nil
	for _, p := range packages {
		own := answer.In(p.Dir)
		maps.DeleteFunc(own, func(name string, src []byte) bool { return !catalog.Builds(runtime.GOOS, name, src) })
		maps.Copy(files, own)
		maps.Copy(files, lab.Lacking(own, p.Stubs))
		maps.Copy(s.given, p.Fixed)
		kept := lab.Lacking(own, p.Finished)
		for name := range p.Finished {
			if kept[name] == nil {
				s.replaced = append(s.replaced, name)
			}
		}
		s.replaced = slices.AppendSeq(s.replaced, maps.Keys(p.Stubs))
	}
	return r.run(ctx, s, files, mode)
}

// NewLabRubric is NewRubric for a lab, whose solution is the course's own code.
func NewLabRubric(ctx context.Context, r *Runner, ls LabSuite) (Rubric, error) {
	var ru Rubric
	for i, p := range ls.Packages {
		if _, err := r.runTheCourses(ctx, ls.suites[i], p.Solution); err != nil {
			return ru, err
		}
		empty := catalog.Tree{}
		for name, src := range p.Solution {
			var err error
			empty[name], err = catalog.Emptied(src)
			if err != nil {
				return ru, err
			}
		}
		var results []Result
		for _, answer := range []catalog.Tree{p.Stubs, empty} {
			res, err := r.run(ctx, ls.suites[i], answer, Everything)
			if err != nil {
				return ru, err
			}
			results = append(results, res)
		}
		part := countFree(results[0], results[1])
		ru.Tests += part.Tests
		ru.Free += part.Free
		ru.parts = append(ru.parts, part)
	}
	return ru, nil
}
