package main

import (
	"context"
	"fmt"
	"slices"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/runner"
)

// progress is every exercise and assigned lab, and how far each has got.
type progress struct {
	exercises []*catalog.Exercise
	labs      []labWork
	states    []State // the exercises', and then the labs'
}

func (a *app) progress(ctx context.Context) (p progress, err error) {
	if err := a.upgrade(); err != nil {
		return p, err
	}
	p.exercises, err = a.course.Select()
	if err != nil {
		return p, err
	}
	p.labs, err = a.labWork(a.course.Assignment.Labs()...)
	if err != nil {
		return p, err
	}
	p.states, err = states(ctx, a.runner, p.exercises)
	if err != nil {
		return p, err
	}
	ofLabs, err := runner.Parallel(ctx, p.labs, func(ctx context.Context, w labWork) (State, error) { return w.state(ctx, a.runner) })
	p.states = append(p.states, ofLabs...)
	return p, err
}

// next returns the first unfinished exercise, or nil.
func (p progress) next() *catalog.Exercise {
	i := slices.IndexFunc(p.states[:len(p.exercises)], unfinished)
	if i < 0 {
		return nil
	}
	return p.exercises[i]
}

// nextLab returns the first unfinished lab, or nil.
func (p progress) nextLab() *labWork {
	i := slices.IndexFunc(p.states[len(p.exercises):], unfinished)
	if i < 0 {
		return nil
	}
	return &p.labs[i]
}

func unfinished(s State) bool { return s == ToDo || s == Started }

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
		a.out.Printf("%s  %-*s %3d min  ", a.show(p.states[i]), width, e.Name, e.Minutes)
		if assignment.Name != "" {
			a.out.Printf("%3v points  ", assignment.Points[e.Name])
		}
		a.out.Printf("%s", e.Kind)
		if e.Linux {
			a.out.Printf(" (Linux)")
		}
		a.out.Printf("\n")
	}
	for i, w := range p.labs {
		state := a.show(p.states[len(p.exercises)+i])
		a.out.Printf("%s  %-*s  %3v points  %s\n", state, width+len(" 000 min"), w.Name, assignment.Points[w.Name], w.title())
	}
	a.whatNext(p)
	return nil
}

func (a *app) show(s State) string {
	text := fmt.Sprintf("%-7s", s)
	switch s {
	case Done:
		return a.out.Good(text)
	case Started:
		return a.out.Bad(text)
	}
	return text
}

func (a *app) whatNext(p progress) {
	elsewhere := p.count(NeedsLinux)
	a.out.Printf("\n%s done", a.out.Tally(p.count(Done), len(p.states)-elsewhere))
	if elsewhere > 0 {
		a.out.Printf(", and %d more on Linux", elsewhere)
	}
	switch e, w := p.next(), p.nextLab(); {
	case e != nil:
		a.out.Printf("\n\n%s\n", a.out.Bold("Next: "+e.ID()+", "+e.Title))
		a.directions(e)
		a.out.Printf("  test   %s check %s    (or watch, to test on every save)\n", self, e.ID())
	case w != nil:
		a.out.Printf("\n\n%s\n", a.out.Bold("Next: "+w.Name+", "+w.title()))
		a.labDirections(*w)
		a.out.Printf("  test   %s check %s\n", self, w.Name)
	default:
		a.out.Printf("\n\n%s\n", a.out.Good("Nothing is left to do."))
	}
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

// orNext gives the next exercise or lab to a command that has no arguments. If none is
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
	if w := p.nextLab(); w != nil {
		return []string{w.Name}, nil
	}
	a.whatNext(p)
	return nil, nil
}
