package main

import (
	"context"
	"errors"
	"slices"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/runner"
)

func (a *app) check(ctx context.Context, names []string) error {
	names, err := a.orNext(ctx, names)
	if names == nil {
		return err
	}
	names, labNames := catalog.SplitLabs(names)
	labs, err := a.labWork(labNames...)
	var exercises []*catalog.Exercise
	if err == nil && names != nil {
		exercises, err = a.course.Select(names...)
	}
	if err != nil {
		return err
	}
	if labs == nil && !slices.ContainsFunc(exercises, (*catalog.Exercise).Runnable) {
		return errors.New(needsLinux(exercises[0]))
	}
	failed := false
	for i, e := range exercises {
		if i > 0 {
			a.out.Printf("\n")
		}
		solved, err := a.checkOne(ctx, e)
		if err != nil {
			return err
		}
		failed = failed || !solved && e.Runnable()
	}
	for i, w := range labs {
		if i+len(exercises) > 0 {
			a.out.Printf("\n")
		}
		solved, err := a.checkLab(ctx, w)
		if err != nil {
			return err
		}
		failed = failed || !solved
	}
	if failed {
		return errFailed
	}
	return a.moveOn(ctx)
}

func needsLinux(e *catalog.Exercise) string {
	return e.Name + " needs Linux: use WSL 2 on Windows, or a Linux container or virtual machine on macOS"
}

func (a *app) checkOne(ctx context.Context, e *catalog.Exercise) (solved bool, err error) {
	if !e.Runnable() {
		a.out.Printf("%s\n", needsLinux(e))
		return false, nil
	}
	a.out.Printf("%s\n", a.out.Bold(e.Name+": "+e.Title))
	res, err := runAnswer(ctx, a.runner, e, runner.UntilHang)
	if err != nil {
		return false, err
	}
	a.report(res)
	if res.Solved() {
		a.out.Printf("%s", a.out.Good("Solved."))
		if _, err := e.Explanation(); err == nil {
			a.out.Printf(" Compare notes: %s solution %s", self, e.ID())
		}
		a.out.Printf("\n")
		return true, nil
	}
	if res.Unjudged {
		a.out.Printf("%s\n", a.out.Bad("It cannot be judged until then."))
		return false, nil
	}
	a.notYet(res)
	a.directions(e)
	a.out.Printf("  hint   %s hint %s\n  plain  %s\n", self, e.ID(), e.GoTest())
	return false, nil
}

func (a *app) report(res runner.Result) {
	a.out.Printf("%s\n", res.Report(1))
	for _, note := range res.Notes {
		a.out.Printf("%s\n\n", note)
	}
}

func (a *app) notYet(res runner.Result) {
	a.out.Printf("%s", a.out.Bad("Not yet."))
	if res.Rejected == "" {
		a.out.Printf(" %d of %d tests pass.", res.Count(runner.Passed), len(res.Tests))
	}
	a.out.Printf("\n")
}
