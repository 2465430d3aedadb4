package main

import (
	"context"
	"fmt"
	"slices"

	"example.com/timerlab/exercises/internal/catalog"
)

// progress is every exercise, and how far each has got.
type progress struct {
	exercises []*catalog.Exercise
	states    []State
}

func (a *app) progress(ctx context.Context) (p progress, err error) {
	if err := a.upgrade(); err != nil {
		return p, err
	}
	if p.exercises, err = a.course.Select(); err == nil {
		p.states, err = states(ctx, a.runner, p.exercises)
	}
	return p, err
}

// next returns the first unfinished exercise, or nil.
func (p progress) next() *catalog.Exercise {
	i := slices.IndexFunc(p.states, func(s State) bool { return s == ToDo || s == Started })
	if i < 0 {
		return nil
	}
	return p.exercises[i]
}

func (p progress) count(state State) int {
	return len(slices.DeleteFunc(slices.Clone(p.states), func(s State) bool { return s != state }))
}

func (a *app) list(ctx context.Context, _ []string) error {
	p, err := a.progress(ctx)
	if err != nil {
		return err
	}
	assignment := a.course.Assignment
	if assignment.Name != "" {
		a.out.Printf("%s\n", a.out.Bold("Assignment "+assignment.Name))
	}
	width := 0
	for _, e := range p.exercises {
		width = max(width, len(e.Name))
	}
	for i, e := range p.exercises {
		state := fmt.Sprintf("%-7s", p.states[i])
		switch p.states[i] {
		case Done:
			state = a.out.Good(state)
		case Started:
			state = a.out.Bad(state)
		}
		a.out.Printf("%s  %-*s %3d min  ", state, width, e.Name, e.Minutes)
		if assignment.Name != "" {
			a.out.Printf("%3v points  ", assignment.Points[e.Name])
		}
		a.out.Printf("%s", e.Kind)
		if e.Linux {
			a.out.Printf(" (Linux)")
		}
		a.out.Printf("\n")
	}
	a.whatNext(p)
	return nil
}

func (a *app) whatNext(p progress) {
	elsewhere := p.count(NeedsLinux)
	a.out.Printf("\n%s done", a.out.Tally(p.count(Done), len(p.states)-elsewhere))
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

func (a *app) moveOn(ctx context.Context) error {
	p, err := a.progress(ctx)
	if err == nil {
		a.whatNext(p)
	}
	return err
}

// orNext gives the next exercise to a command that has no arguments. If none is
// left, it says so and returns nil.
func (a *app) orNext(ctx context.Context, args []string) ([]string, error) {
	if len(args) > 0 {
		return args, nil
	}
	p, err := a.progress(ctx)
	if err != nil {
		return nil, err
	}
	if e := p.next(); e != nil {
		return []string{e.Name}, nil
	}
	a.whatNext(p)
	return nil, nil
}
