package grade

import (
	"context"
	"errors"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
	"example.com/timerlab/exercises/internal/lab"
	"example.com/timerlab/exercises/internal/runner"
)

// A task is an exercise or a lab, ready to grade.
type task struct {
	name   string
	rubric runner.Rubric

	// find returns how to test a student's answer, or why there is none.
	find func(*Submission) (test trial, remark string, err error)
}

type trial func(context.Context) (runner.Result, error)

// prepare returns the task with this whole name.
func prepare(ctx context.Context, r *runner.Runner, name string) (task, error) {
	if catalog.IsLab(name) {
		return prepareLab(ctx, r, name)
	}
	e, err := r.Course.One(name)
	if err != nil {
		return task{}, err
	}
	rubric, err := runner.NewRubric(ctx, r, e)
	if err != nil {
		return task{}, err
	}
	starter, err := e.Starter()
	return task{e.Name, rubric, func(s *Submission) (trial, string, error) {
		answer, remark, err := s.Answer(e.ID(), gosrc.Package(starter), func(src []byte) bool {
			untouched, _ := e.Untouched(src) // the starter has been read
			return untouched
		})
		return func(ctx context.Context) (runner.Result, error) { return r.Run(ctx, e, answer, runner.Everything) }, remark, err
	}}, err
}

func prepareLab(ctx context.Context, r *runner.Runner, name string) (task, error) {
	labs, err := lab.Open(r.Course, name)
	if err != nil {
		return task{}, err
	}
	suite, err := runner.NewLabSuite(ctx, r, labs[0])
	if err != nil {
		return task{}, err
	}
	rubric, err := runner.NewLabRubric(ctx, r, suite)
	return task{name, rubric, func(s *Submission) (trial, string, error) {
		answer, remark := s.LabAnswer(suite.Lab)
		if len(answer) == 0 {
			return nil, "", errors.New(remark)
		}
		return func(ctx context.Context) (runner.Result, error) {
			return r.RunLab(ctx, suite, answer, runner.Everything)
		}, remark, nil
	}}, err
}
