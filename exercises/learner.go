package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/learn"
	"example.com/timerlab/exercises/internal/runner"
	"example.com/timerlab/exercises/internal/term"
	"example.com/timerlab/exercises/internal/workspace"
)

// progress is every exercise, and how far each has got.
type progress struct {
	exercises []*catalog.Exercise
	states    []learn.State
}

func (a *app) progress(ctx context.Context) (p progress, err error) {
	if p.exercises, err = a.course.Select(); err == nil {
		p.states, err = learn.States(ctx, a.runner, p.exercises)
	}
	return p, err
}

// next returns the exercise to work on, or nil: the first that is started,
// else the first still to do after the last one done, else the first to do.
func (p progress) next() *catalog.Exercise {
	i := slices.Index(p.states, learn.Started)
	if i < 0 {
		i = slices.Index(p.states, learn.ToDo)
		for j, s := range slices.Backward(p.states) {
			if s == learn.Done {
				break
			} else if s == learn.ToDo {
				i = j
			}
		}
	}
	if i < 0 {
		return nil
	}
	return p.exercises[i]
}

func (p progress) count(state learn.State) int {
	return len(slices.DeleteFunc(slices.Clone(p.states), func(s learn.State) bool { return s != state }))
}

func (a *app) list(ctx context.Context, _ []string) error {
	p, err := a.progress(ctx)
	if err != nil {
		return err
	}
	width := 0
	for _, e := range p.exercises {
		width = max(width, len(e.Name))
	}
	for i, e := range p.exercises {
		state := fmt.Sprintf("%-7s", p.states[i])
		switch p.states[i] {
		case learn.Done:
			state = a.out.Good(state)
		case learn.Started:
			state = a.out.Bad(state)
		}
		a.out.Printf("%s  %-*s %3d min  %s", state, width, e.Name, e.Minutes, e.Kind)
		if e.Linux {
			a.out.Printf(" (Linux)")
		}
		a.out.Printf("\n")
	}
	a.whatNext(p)
	return nil
}

func (a *app) whatNext(p progress) {
	elsewhere := p.count(learn.NeedsLinux)
	a.out.Printf("\n%s done", term.Bar(p.count(learn.Done), len(p.states)-elsewhere))
	if elsewhere > 0 {
		a.out.Printf(", and %d more on Linux", elsewhere)
	}
	e := p.next()
	if e == nil {
		a.out.Printf("\n\n%s\n", a.out.Good("Nothing is left to do."))
		return
	}
	a.out.Printf("\n\n%s\n", a.out.Bold("Next: "+e.ID()+", "+e.Title))
	a.directions(e)
	a.out.Printf("  test   %s check %s    (or watch, to test on every save)\n", self, e.ID())
}

func (a *app) directions(e *catalog.Exercise) {
	a.out.Printf("  read   %s\n  edit   %s\n", e.Rel(catalog.Statement), e.Rel(catalog.AnswerFile))
}

func (a *app) check(ctx context.Context, names []string) error {
	if len(names) == 0 {
		p, err := a.progress(ctx)
		if err != nil {
			return err
		}
		if p.next() == nil {
			a.whatNext(p)
			return nil
		}
		names = []string{p.next().Name}
	}
	exercises, err := a.course.Select(names...)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(exercises, (*catalog.Exercise).Runnable) {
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
	res, err := learn.Check(ctx, a.runner, e, runner.UntilHang)
	if err != nil {
		return false, err
	}
	a.out.Printf("%s\n", res.Report(1))
	if res.Solved() {
		a.out.Printf("%s", a.out.Good("Solved."))
		if _, err := e.Explanation(); err == nil {
			a.out.Printf(" Compare notes: %s solution %s", self, e.ID())
		}
		a.out.Printf("\n")
		return true, nil
	}
	a.out.Printf("%s", a.out.Bad("Not yet."))
	if res.Rejected == "" {
		a.out.Printf(" %d of %d tests pass.", res.Count(runner.Passed), len(res.Tests))
	}
	a.out.Printf("\n")
	a.directions(e)
	a.out.Printf("  hint   %s hint %s\n  plain  %s\n", self, e.ID(), e.GoTest())
	return false, nil
}

func (a *app) moveOn(ctx context.Context) error {
	p, err := a.progress(ctx)
	if err == nil {
		a.whatNext(p)
	}
	return err
}

func (a *app) watch(ctx context.Context, args []string) error {
	p, err := a.progress(ctx)
	if err != nil {
		return err
	}
	e := p.next()
	if len(args) > 0 {
		if e, err = a.course.One(args[0]); err != nil {
			return err
		}
	}
	watcher := learn.NewWatcher(p.exercises)
	for ; ctx.Err() == nil; e = watcher.Next(ctx) {
		a.out.Clear()
		solved := true
		if e != nil {
			solved, err = a.checkOne(ctx, e)
		}
		if solved && err == nil {
			err = a.moveOn(ctx)
		}
		// An error may be a file caught half saved, so it does not end the watch.
		if err != nil && ctx.Err() == nil {
			a.out.Printf("%v\n", err)
		}
		a.out.Printf("\nWatching: save any %s to test it. Ctrl-C stops.\n", catalog.AnswerFile)
	}
	return nil
}

func (a *app) hint(_ context.Context, args []string) error {
	e, err := a.course.One(args[0])
	if err != nil {
		return err
	}
	hints, err := e.Hints()
	if err != nil {
		return err
	}
	n := 1
	if len(args) > 1 {
		n, _ = strconv.Atoi(args[1]) // what is not a number is 0, and out of range
	}
	if n < 1 || n > len(hints) {
		return fmt.Errorf("%s has hints 1 to %d", e.Name, len(hints))
	}
	for i, hint := range hints[:n] {
		a.out.Printf("%s\n%s\n\n", a.out.Bold(fmt.Sprintf("Hint %d of %d", i+1, len(hints))), hint)
	}
	if n < len(hints) {
		a.out.Printf("For more: %s hint %s %d\n", self, e.ID(), n+1)
	} else if _, err := e.Explanation(); err == nil {
		a.out.Printf("Still stuck? %s solution %s\n", self, e.ID())
	}
	return nil
}

func (a *app) solution(_ context.Context, args []string) error {
	e, err := a.course.One(args[0])
	if err != nil {
		return err
	}
	set, err := e.Variants()
	if err != nil {
		return err
	}
	explanation, err := e.Explanation()
	if err != nil {
		return err
	}
	a.out.Printf("%s\n%s\n%s\n\n%s\n", set.Solution.Source, a.out.Bold("Why"), explanation, a.out.Bold("Mistakes that the tests catch"))
	for _, v := range set.Wrong {
		a.out.Printf("- %s\n", v.Mistake)
	}
	return nil
}

func (a *app) reset(_ context.Context, args []string) error {
	e, err := a.course.One(args[0])
	if err != nil {
		return err
	}
	saved, err := learn.Reset(e)
	if saved != "" {
		a.out.Printf("Your answer is kept in %s\n", e.Rel(saved))
	}
	if err == nil {
		a.out.Printf("%s is the starter.\n", e.Rel(catalog.AnswerFile))
	}
	return err
}

func (a *app) start(_ context.Context, args []string) error {
	w, err := workspace.New(a.course, args[0])
	if err != nil {
		return err
	}
	dir := args[1]
	if err := w.Files.Write(dir); err != nil {
		return err
	}
	if strings.ContainsAny(dir, " &;()'") {
		dir = `"` + dir + `"`
	}
	a.out.Printf("%s holds %s without its function bodies.\n\n%s", dir, w.Step, w.Directions("go -C "+dir))
	return nil
}
