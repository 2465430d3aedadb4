package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/lab"
	"example.com/timerlab/exercises/internal/runner"
	"example.com/timerlab/exercises/internal/workspace"
)

// workspaces holds, for each lab, the path of the workspace in which its step was
// last started.
const workspaces = catalog.Practice + "/.passed/workspaces"

// startAndRemember is start, after which check and pack know where the lab is, and
// any other that is typed there and that they could not find.
func (a *app) startAndRemember(ctx context.Context, args []string) error {
	if err := a.start(ctx, args); err != nil {
		return err
	}
	step, err := workspace.Find(a.course, args[0])
	if err != nil {
		return err
	}
	dir, err := filepath.Abs(args[1])
	if err != nil {
		return err
	}
	labs, err := lab.All(a.course)
	if err != nil {
		return err
	}
	name := lab.NameOf(step)
	places := catalog.Tree{name: []byte(dir)}
	for _, l := range labs {
		typed, _ := l.Read(dir) // what cannot be read is not remembered
		if len(typed) > 0 && len(a.workOn(l).answer) == 0 {
			places[l.Name] = []byte(dir)
		}
	}
	err = places.Overwrite(a.course.Path(workspaces))
	if !a.course.Assignment.Has(name) {
		return nil // a read-only course will do for typing
	}
	a.out.Printf("\nThis is %s. To see how it will be graded, and to hand it in:\n\n    %[2]s check %[1]s\n    %[2]s pack\n", name, self)
	return err
}

// A labWork is a lab, and what the learner has done of it.
type labWork struct {
	*lab.Lab
	dir    string       // the workspace, or "" if the step has not been started
	answer catalog.Tree // empty if nothing has been typed
	lost   error        // why the workspace cannot be read
}

// labWork reads the learner's answers to the named labs.
func (a *app) labWork(names ...string) (all []labWork, err error) {
	labs, err := lab.Open(a.course, names...)
	for _, l := range labs {
		all = append(all, a.workOn(l))
	}
	return all, err
}

func (a *app) workOn(l *lab.Lab) labWork {
	dir, err := os.ReadFile(a.course.Path(workspaces, l.Name))
	w := labWork{Lab: l, dir: string(dir)}
	if errors.Is(err, fs.ErrNotExist) {
		return w
	}
	if err == nil {
		w.answer, err = l.Read(w.dir)
	}
	if err != nil {
		w.lost = fmt.Errorf("%w\nTo say where it is: %s", err, w.startCommand())
	}
	return w
}

func (w labWork) startCommand() string { return self + " start " + w.Step.Name + " DIR" }

// toStart follows the words "is not started".
func (w labWork) toStart() string {
	if w.dir != "" {
		return " in " + w.dir + ": if you typed it in another workspace, " + w.startCommand()
	}
	return ": to begin, or to say where your workspace is, " + w.startCommand()
}

func (w labWork) title() string { return "type " + w.Step.Name + " in" }

func (w labWork) run(ctx context.Context, r *runner.Runner, mode runner.Mode) (runner.Result, error) {
	suite, err := runner.NewLabSuite(ctx, r, w.Lab)
	if err != nil {
		return runner.Result{}, err
	}
	res, err := r.RunLab(ctx, suite, w.answer, mode)
	for _, p := range w.Packages {
		if p.IsTheCourses(w.answer) {
			res.Notes = append(res.Notes, p.Name+" is the course's own code, comments aside, and grading will say so.")
		}
	}
	return res, err
}

func (a *app) checkLab(ctx context.Context, w labWork) (solved bool, err error) {
	if w.lost != nil {
		return false, w.lost
	}
	a.out.Printf("%s\n", a.out.Bold(w.Name+": "+w.title()))
	if w.dir == "" {
		a.out.Printf("%s\n", a.out.Bad("It is not started."))
		a.labDirections(w)
		return false, nil
	}
	res, err := w.run(ctx, a.runner, runner.UntilHang)
	if err != nil {
		return false, err
	}
	a.report(res)
	if res.Solved() {
		a.out.Printf("%s That is your code in %s, over the course's earlier steps.\n", a.out.Good("Solved."), w.dir)
		return true, nil
	}
	a.notYet(res)
	a.labDirections(w)
	return false, nil
}

func (a *app) labDirections(w labWork) {
	a.out.Printf("  read   %s/README.md\n", w.Step.Folder)
	if w.dir == "" || w.lost != nil {
		a.out.Printf("  start  %s    (DIR is your workspace, or a new folder)\n", w.startCommand())
		return
	}
	for _, p := range w.Packages {
		a.out.Printf("  edit   %s\n", filepath.Join(w.dir, p.Dir))
	}
}

// state is for labs what states is for exercises.
func (w labWork) state(ctx context.Context, r *runner.Runner) (State, error) {
	if len(w.answer) == 0 {
		return ToDo, nil
	}
	file, err := marker(r.Course, w.Name, w.answer)
	if err != nil {
		return "", err
	}
	if known, ok := recall(file); ok {
		return known, nil
	}
	res, err := w.run(ctx, r, runner.FirstFault)
	if err == nil { // or check shows why it cannot be tested
		remember(file, res)
	}
	return stateAfter(res), ctx.Err()
}
