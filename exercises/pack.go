package main

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/grade"
	"example.com/timerlab/exercises/internal/runner"
)

// pack takes every edited answer, of any assignment: the handout that was
// unpacked last need not be the one that is due.
func (a *app) pack(ctx context.Context, args []string) error {
	file := "answers.zip"
	if len(args) > 0 {
		file = args[0]
	}
	if !strings.EqualFold(filepath.Ext(file), ".zip") {
		file += ".zip"
	}
	exercises, err := a.course.Select(a.course.Names...)
	if err != nil {
		return err
	}
	assignments, err := a.unpackedAssignments()
	if err != nil {
		return err
	}
	answers := catalog.Tree{}
	var answered []string
	for _, e := range exercises {
		answer, err := edited(e)
		if err != nil {
			return err
		}
		if answer == nil {
			if a.course.Assignment.Name != "" && a.course.Assignment.Has(e.Name) {
				a.out.Printf("  %s%s %s\n", setBy(assignments, e.Name), e.Name, a.out.Bad("is not started"))
			}
			continue
		}
		answers[e.Rel(catalog.AnswerFile)] = answer
		answered = append(answered, e.Name)
		a.out.Printf("  %s%s %s\n", setBy(assignments, e.Name), e.Name, a.prospect(ctx, e))
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if len(answers) == 0 {
		return errors.New("there is nothing to pack: every " + catalog.AnswerFile + " is still the starter")
	}
	if err := grade.Pack(file, meantFor(a.course.Assignment, assignments, answered), answers); err != nil {
		return err
	}
	a.out.Printf("Hand in %s\n", file)
	return nil
}

// unpackedAssignments returns those that a student's folder has had, oldest first.
func (a *app) unpackedAssignments() ([]catalog.Assignment, error) {
	current := a.course.Assignment
	if current.Name == "" {
		return nil, nil
	}
	all, err := a.course.Assignments()
	if err != nil {
		return nil, err
	}
	all[current.Name] = current
	return slices.SortedFunc(maps.Values(all), func(x, y catalog.Assignment) int {
		return cmp.Or(x.Number-y.Number, strings.Compare(x.Name, y.Name))
	}), nil
}

// setBy labels an exercise with the assignments that have it.
func setBy(assignments []catalog.Assignment, exercise string) string {
	if assignments == nil {
		return ""
	}
	var names []string
	for _, a := range assignments {
		if a.Has(exercise) {
			names = append(names, a.Name)
		}
	}
	return cmp.Or(strings.Join(names, ", "), "another handout") + ": "
}

// meantFor names the assignments that these answers may be handed in for: those
// that they answer, from the current one on, or else the last one before it.
func meantFor(current catalog.Assignment, assignments []catalog.Assignment, answered []string) (names []string) {
	for _, a := range slices.Backward(assignments) {
		if slices.ContainsFunc(answered, a.Has) && (names == nil || a.Number >= current.Number) {
			names = append(names, a.Name)
		}
	}
	return names
}

// prospect says how an answer will fare in grading. It is packed whatever that is.
func (a *app) prospect(ctx context.Context, e *catalog.Exercise) string {
	if !e.Runnable() {
		return "cannot be tested on this system"
	}
	res, err := runAnswer(ctx, a.runner, e, runner.FirstFault)
	verdict := a.out.Bad("does not pass yet")
	switch {
	case err != nil:
		verdict, res.Notes = a.out.Bad("could not be tested"), strings.Split(strings.TrimSpace(err.Error()), "\n")
	case res.Unjudged:
		verdict = a.out.Bad("cannot be judged")
	case res.Solved():
		verdict = a.out.Good("passes")
	}
	return strings.Join(append([]string{verdict}, res.Notes...), "\n    ")
}
