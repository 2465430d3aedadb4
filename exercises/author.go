package main

import (
	"context"
	"flag"
	"fmt"

	"example.com/timerlab/exercises/internal/runner"
	"example.com/timerlab/exercises/internal/verify"
)

func (a *app) verifyFlags(f *flag.FlagSet) {
	f.BoolVar(&a.fresh, "fresh", false, "also demand that each answer.go is its starter, as in a fresh clone")
	f.BoolVar(&a.verbose, "v", false, "show how each variant fails")
}

func (a *app) verify(ctx context.Context, names []string) error {
	exercises, err := a.course.Select(names...)
	if err != nil {
		return err
	}
	findings, err := verify.Run(ctx, a.runner, exercises, verify.Options{Fresh: a.fresh, Verbose: a.verbose}, a.log)
	if err != nil {
		return err
	}
	for _, f := range findings {
		switch e := f.Exercise; {
		case f.Problems != nil:
			a.out.Printf("%s  %s\n", a.out.Bad("FAIL"), e.Name)
			for _, p := range f.Problems {
				a.out.Printf("%s", runner.Indent(p))
			}
			err = errFailed
		case !e.Runnable():
			a.out.Printf("skip  %s needs Linux\n", e.Name)
		default:
			a.out.Printf("%s    %s: the solution passes; the starter and %d wrong answers fail\n", a.out.Good("ok"), e.Name, f.Wrong)
		}
		a.out.Printf("%s", f.Details)
	}
	return err
}

func (a *app) expand(_ context.Context, args []string) error {
	exercises, err := a.course.Select(args[1:]...)
	if err != nil {
		return err
	}
	files, err := verify.Expand(a.course, exercises)
	if err != nil {
		return fmt.Errorf("expand: %w", err)
	}
	return files.Write(args[0])
}
