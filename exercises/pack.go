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
	"example.com/timerlab/exercises/internal/lab"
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
	assignments, err := a.unpackedAssignments()
	if err != nil {
		return err
	}
	items, err := a.packable(ctx)
	if err != nil {
		return err
	}
	answers := catalog.Tree{}
	var answered []string
	for _, item := range items {
		label := setBy(assignments, item.name) + item.name
		if len(item.answer) > 0 {
			maps.Copy(answers, item.answer)
			answered = append(answered, item.name)
			a.out.Printf("  %s %s\n", label, item.prospect())
		} else if a.course.Assignment.Name != "" && a.course.Assignment.Has(item.name) {
			a.out.Printf("  %s %s%s\n", label, a.out.Bad("is not started"), item.toStart)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if len(answers) == 0 {
		return errors.New("there is nothing to pack: every " + catalog.AnswerFile + " is still the starter, and no lab is typed")
	}
	if err := grade.Pack(file, meantFor(a.course.Assignment, assignments, answered), answers); err != nil {
		return err
	}
	a.out.Printf("Hand in %s\n", file)
	return nil
}

// An item is an exercise or a lab that could be packed.
type item struct {
	name     string
	answer   catalog.Tree  // empty if it is not started
	prospect func() string // how that will fare in grading. It is packed whatever that is
	toStart  string
}

func (a *app) packable(ctx context.Context) (items []item, err error) {
	for _, name := range a.course.Names {
		e, err := a.course.One(name)
		if err != nil {
			return nil, err
		}
		answer, err := edited(e)
		if err != nil {
			return nil, err
		}
		it := item{name: name, prospect: func() string {
			if !e.Runnable() {
				return "cannot be tested on this system"
			}
			return a.prospect(runAnswer(ctx, a.runner, e, runner.FirstFault))
		}}
		if answer != nil {
			it.answer = catalog.Tree{e.Rel(catalog.AnswerFile): answer}
		}
		items = append(items, it)
	}
	labs, err := lab.All(a.course)
	for _, l := range labs {
		w := a.workOn(l)
		if w.lost != nil && a.course.Assignment.Has(l.Name) {
			return nil, w.lost
		} else if w.lost != nil {
			a.out.Printf("Left out: %v\n", w.lost)
		}
		items = append(items, item{l.Name, w.answer, func() string {
			res, err := w.run(ctx, a.runner, runner.FirstFault)
			res.Notes = append(res.Notes, "from "+w.dir)
			return a.prospect(res, err)
		}, w.toStart()})
	}
	return items, err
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
	return cmp.Or(strings.Join(names, ", "), "other work") + ": "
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

func (a *app) prospect(res runner.Result, err error) string {
	verdict := a.out.Bad("does not pass yet")
	switch {
	case err != nil:
		verdict = a.out.Bad("could not be tested")
		res.Notes = strings.Split(strings.TrimSpace(err.Error()), "\n")
	case res.Unjudged:
		verdict = a.out.Bad("cannot be judged")
	case res.Solved():
		verdict = a.out.Good("passes")
	}
	return strings.Join(append([]string{verdict}, res.Notes...), "\n    ")
}
