package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/grade"
	"example.com/timerlab/exercises/internal/handout"
	"example.com/timerlab/exercises/internal/learn"
	"example.com/timerlab/exercises/internal/sandbox"
	"example.com/timerlab/exercises/internal/submission"
	"example.com/timerlab/exercises/internal/tree"
)

func (a *app) handout(_ context.Context, args []string) error {
	files, err := handout.Make(a.course)
	if err != nil {
		return err
	}
	if err := files.Write(args[0]); err != nil {
		return err
	}
	a.out.Printf("%s holds the course and %d exercises, without solutions, wrong answers or history.\n", args[0], len(a.course.Names))
	return nil
}

func (a *app) pack(ctx context.Context, args []string) error {
	file := "answers.zip"
	if len(args) > 0 {
		file = args[0]
	}
	if !strings.EqualFold(filepath.Ext(file), ".zip") {
		file += ".zip"
	}
	p, err := a.progress(ctx)
	if err != nil {
		return err
	}
	answers := tree.Tree{}
	for i, e := range p.exercises {
		answer, err := learn.Edited(e)
		if err != nil {
			return err
		}
		if answer == nil {
			continue
		}
		answers[e.Rel(catalog.AnswerFile)] = answer
		a.out.Printf("  %s %s\n", e.Name, map[learn.State]string{
			learn.Done:       a.out.Good("passes"),
			learn.Started:    a.out.Bad("does not pass yet"),
			learn.NeedsLinux: "cannot be tested on this system",
		}[p.states[i]])
	}
	if len(answers) == 0 {
		return errors.New("there is nothing to pack: every " + catalog.AnswerFile + " is still the starter")
	}
	if err := submission.Pack(file, answers); err != nil {
		return err
	}
	a.out.Printf("Hand in %s\n", file)
	return nil
}

func (a *app) gradeFlags(f *flag.FlagSet) {
	f.StringVar(&a.format, "format", "table", "write the grades as a table, csv or json")
	f.BoolVar(&a.noSandbox, "no-sandbox", false, "run students' code as you, with your files and network, not in bubblewrap")
}

func (a *app) grade(ctx context.Context, args []string) error {
	write, ok := grade.Formats[a.format]
	if !ok {
		return fmt.Errorf("there is no format %q: choose table, csv or json", a.format)
	}
	dir := args[0]
	exercises, err := a.course.Select(args[1:]...)
	if err != nil {
		return err
	}
	if !a.noSandbox {
		if a.runner.Jail, err = sandbox.New(ctx); err != nil {
			return fmt.Errorf("%w\n-no-sandbox grades without it, and lets that code read and change your files", err)
		}
	}
	students, err := grade.Class(ctx, a.runner, exercises, dir, a.log)
	if err != nil {
		return err
	}
	earlier, err := grade.WriteFeedback(dir, students)
	if err := errors.Join(write(a.out, students), err); err != nil {
		return err
	}
	a.log.Printf("\nEach student's feedback is in %s\n", filepath.Join(dir, grade.FeedbackDir))
	if earlier != "" {
		a.log.Printf("What it replaces is kept in %s\n", filepath.Join(dir, grade.FeedbackDir, earlier))
	}
	return nil
}
