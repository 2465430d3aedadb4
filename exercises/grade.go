package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/grade"
	"example.com/timerlab/exercises/internal/runner"
)

// gradeOptions are the flags of grade.
type gradeOptions struct {
	assignment, format, into, column string
	due                              time.Time
	noSandbox, asNobody              bool
}

func (a *app) gradeFlags(f *flag.FlagSet) {
	a.assignmentFlag(f)
	f.StringVar(&a.format, "format", "table", "write the grades as a table, csv or json; gradescope takes DOWNLOAD as one student's")
	f.StringVar(&a.into, "into", "", "fill a column in a copy of this `file`, an exported grade book")
	f.StringVar(&a.column, "column", "", "the `title` of that column")
	f.Func("due", "show Blackboard's attempts after this `time` as late, as in \"2027-03-01 23:59\"", func(text string) (err error) {
		a.due, err = time.Parse("2006-01-02 15:04", text)
		if err != nil {
			return errors.New(`write it like "2027-03-01 23:59"`)
		}
		return nil
	})
	f.BoolVar(&a.asNobody, "as-nobody", false, "as root in a container, run students' code as the user nobody, not in bubblewrap")
	f.BoolVar(&a.noSandbox, "no-sandbox", false, "run students' code as you, with your files and network, not in bubblewrap")
}

func (a *app) grade(ctx context.Context, args []string) error {
	write, ok := grade.Formats[a.format]
	read := grade.ReadClass
	if a.format == "gradescope" {
		read = grade.ReadOne
	} else if !ok {
		return fmt.Errorf("there is no format %q: choose table, csv or json", a.format)
	}
	if catalog.IsHandout(a.course.Root) {
		return fmt.Errorf("%w: grade in the full course", catalog.ErrNoKey)
	}
	if err := a.chooseJail(ctx); err != nil {
		return err
	}
	sought, err := grade.SoughtIn(a.course)
	if err != nil {
		return err
	}
	class, err := read(args[0], sought)
	if err == nil && !a.due.IsZero() {
		err = class.SetDue(a.due)
	}
	if err != nil {
		return err
	}
	assignment, whole, err := a.chooseAssignment(class.Submissions, args[1:])
	if err != nil {
		return err
	}
	book, err := a.openBook(class, assignment, whole)
	if err != nil {
		return err
	}
	a.log.Printf("Grading %s\n", assignment)
	if class.PassedOver != nil {
		a.log.Printf("Passed over, as no student's: %s\n", strings.Join(class.PassedOver, ", "))
	}
	students, err := class.Grade(ctx, a.runner, assignment, a.log.Progress)
	if err != nil {
		return err
	}
	if write == nil {
		return grade.WriteGradescope(a.out, a.course, students[0])
	}

	feedback, err := grade.WriteFeedback(class.FeedbackDir, students, func(exercise string) bool {
		return len(args) > 1 && (whole.Has(exercise) || whole.Points == nil)
	})
	if err := errors.Join(write(a.out, students), err); err != nil {
		return err
	}
	if a.format != "table" { // which ends with them
		a.log.Printf("%s", grade.MostFailed(students))
	}
	a.log.Printf("\n%s", feedback)
	if book == nil {
		return nil
	}
	report, err := book.Fill(students)
	if err == nil {
		a.log.Printf("%s", report)
	}
	return err
}

func (a *app) chooseJail(ctx context.Context) (err error) {
	switch {
	case a.asNobody:
		a.runner.Jail, err = runner.AsNobody()
	case !a.noSandbox:
		a.runner.Jail, err = runner.NewSandbox(ctx)
		if err != nil {
			err = fmt.Errorf("%w\n-no-sandbox grades without it, and lets that code read and change your files", err)
		}
	}
	return err
}

// openBook finds what is wrong with -into before the grading, not after it.
func (a *app) openBook(class *grade.Class, chosen, whole catalog.Assignment) (*grade.Book, error) {
	if a.into == "" {
		if a.column != "" {
			return nil, errors.New("-column goes with -into")
		}
		return nil, nil
	}
	for _, name := range whole.Names() {
		if !chosen.Has(name) {
			return nil, fmt.Errorf("-into takes the total of all of %s, which has %s too: name no exercises, or add %s=0 to drop it", whole.Name, name, catalog.ID(name))
		}
	}
	book, err := grade.OpenBook(a.into, a.column, chosen.Name)
	if err != nil {
		return nil, err
	}
	return book, book.Match(class)
}
