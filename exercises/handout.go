package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/lab"
	"example.com/timerlab/exercises/internal/runner"
	"example.com/timerlab/exercises/internal/workspace"
)

const handoutStamp = "timerlab handout"

func (a *app) handoutFlags(f *flag.FlagSet) {
	f.BoolVar(&a.only, "only", false, "drop the assignment's exercises that are not named")
}

func (a *app) handout(ctx context.Context, args []string) error {
	dir, err := filepath.Abs(strings.TrimSuffix(args[0], ".zip"))
	if err != nil {
		return err
	}
	assignment, err := a.assignmentToHandOut(filepath.Base(dir), args[1:])
	if err != nil {
		return err
	}
	labs, err := lab.Open(a.course, assignment.Labs()...)
	if err != nil {
		return err
	}
	files, leftOut, err := a.course.Handout(assignment)
	if err != nil {
		return err
	}
	if err := a.buildsWithout(ctx, assignment, files, leftOut); err != nil {
		return err
	}
	if err := catalog.MayReplaceZip(dir+".zip", handoutStamp); err != nil {
		return err
	}
	if err := a.writeHandout(dir, files); err != nil {
		return err
	}
	if err := files.WriteZip(dir+".zip", handoutStamp); err != nil {
		return err
	}
	if assignment.Name != "" {
		if err := assignment.Record().Overwrite(a.course.Root); err != nil {
			return err
		}
		a.out.Printf("Assignment %s\n", assignment)
	}
	a.out.Printf("%s holds the course and %d of its %d exercises, without solutions, wrong answers or history.\n",
		dir, len(assignment.Points)-len(labs), len(a.course.Names))
	if leftOut != nil {
		a.out.Printf("Also left out, as hidden or as nothing that the course names:\n%s", runner.Indent(strings.Join(leftOut, "\n")))
	}
	for _, l := range labs {
		var names []string
		for _, p := range l.Packages {
			names = append(names, p.Name)
		}
		a.out.Printf("%s is graded on %s. Its solution is the course's own code, which students have.\n", l.Name, strings.Join(names, ", "))
	}
	a.offerLabs(assignment, args[1:])
	a.out.Printf("Give students %s.zip\n", dir)
	return nil
}

// offerLabs speaks to a teacher who named a step, and may have meant its lab.
func (a *app) offerLabs(assignment catalog.Assignment, args []string) {
	for _, arg := range args {
		step, err := workspace.Find(a.course, arg)
		if err != nil || !strings.Contains(arg, "step") || assignment.Has(lab.NameOf(step)) {
			continue
		}
		if _, err := lab.Open(a.course, lab.NameOf(step)); err == nil {
			a.out.Printf("%s stands for that step's exercises. To have students type the step itself, name %s.\n", step.Name, lab.NameOf(step))
		}
	}
}

// assignmentToHandOut returns the assignment of this name, with the exercises in
// args added or given new points. If there is neither, it returns every exercise
// under no name.
func (a *app) assignmentToHandOut(name string, args []string) (catalog.Assignment, error) {
	recorded, err := a.course.Assignments()
	earlier, again := recorded[name]
	switch {
	case err != nil, again && len(args) == 0:
		return earlier, err
	case again && !a.only:
		// One that has been renamed is found by its number and letter.
		for _, kept := range earlier.Names() {
			args = slices.Insert(args, 0, fmt.Sprint(catalog.ID(kept), "=", earlier.Points[kept]))
		}
	case !again && len(args) > 0:
		earlier = catalog.Assignment{Name: name, Number: len(recorded) + 1}
	}
	return a.course.Assign(earlier, args...)
}

// writeHandout writes to a new folder, or updates a handout as a student would.
func (a *app) writeHandout(dir string, files catalog.Tree) error {
	if !catalog.IsHandout(dir) {
		return files.Write(dir)
	}
	if err := files.Overwrite(dir); err != nil {
		return err
	}
	updated, err := catalog.Find(dir)
	if err != nil {
		return err
	}
	return a.sweep(updated)
}

// buildsWithout refuses a handout in which an exercise needs code that is held back.
func (a *app) buildsWithout(ctx context.Context, assignment catalog.Assignment, files catalog.Tree, leftOut []string) error {
	code := slices.DeleteFunc(slices.Clone(leftOut), func(p string) bool { return path.Ext(p) != ".go" || strings.HasSuffix(p, "_test.go") })
	if len(code) == 0 {
		return nil
	}
	tmp, err := os.MkdirTemp("", "timerlab-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(tmp) }()
	if err := files.Write(tmp); err != nil {
		return err
	}
	c, err := catalog.Find(tmp)
	if err != nil {
		return err
	}
	exercises, err := c.Exercises(assignment)
	if err != nil {
		return err
	}
	r := &runner.Runner{Course: c}
	_, err = runner.Parallel(ctx, exercises, func(ctx context.Context, e *catalog.Exercise) (res runner.Result, err error) {
		starter, err := e.Starter()
		if err != nil || !e.Runnable() {
			return res, err
		}
		res, err = r.Run(ctx, e, starter, runner.FirstFault)
		if err == nil && res.Rejected != "" {
			err = errors.New(res.Rejected)
		}
		if err != nil {
			err = fmt.Errorf("%s does not build without %s, which a handout leaves out: rename what students need\n%w", e.Name, strings.Join(code, ", "), err)
		}
		return res, err
	})
	return err
}
