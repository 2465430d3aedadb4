// Package grade marks a class's submissions against the teacher's own tests.
package grade

import (
	"context"
	"errors"
	"fmt"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/parallel"
	"example.com/timerlab/exercises/internal/runner"
	"example.com/timerlab/exercises/internal/submission"
	"example.com/timerlab/exercises/internal/term"
)

// FeedbackDir is where, beside the submissions, each student's feedback goes.
const FeedbackDir = "_feedback"

// A Student is one row of the grade book.
type Student struct {
	Name    string   `json:"name"`
	Percent float64  `json:"percent"` // the mean of the marks
	Marks   []Mark   `json:"exercises"`
	Notes   []string `json:"notes,omitempty"` // on the submission as a whole
}

// A Mark is one student's result on one exercise.
type Mark struct {
	Exercise string  `json:"name"`
	Percent  float64 `json:"percent"`
	Passed   int     `json:"passed"`
	Tests    int     `json:"tests"`
	Free     int     `json:"passedByStarter"`
	Note     string  `json:"note,omitempty"` // why it fell short, unless tests simply failed

	remark string // the part of Note that is about finding the answer
	result runner.Result
}

// A rubric is what an exercise is marked against.
type rubric struct {
	*catalog.Exercise
	starter     []byte
	tests, free int
}

// Class grades every submission in dir.
func Class(ctx context.Context, r *runner.Runner, exercises []*catalog.Exercise, dir string, log term.Screen) ([]Student, error) {
	entries, err := submission.List(dir, FeedbackDir)
	if err != nil {
		return nil, err
	}
	tick := log.Progress("preparing", len(exercises))
	rubrics, err := parallel.Map(ctx, exercises, func(ctx context.Context, e *catalog.Exercise) (rubric, error) {
		defer tick()
		return newRubric(ctx, r, e)
	})
	if err != nil {
		return nil, err
	}

	type job struct {
		rubric rubric
		answer []byte
		mark   *Mark
	}
	var jobs []job
	students := make([]Student, len(entries))
	for i, entry := range entries {
		sub := submission.Read(dir, entry, entries, r.Course.Names)
		students[i] = Student{Name: sub.Student, Notes: sub.Notes, Marks: make([]Mark, len(rubrics))}
		for j, ru := range rubrics {
			answer, remark, err := sub.Answer(ru.ID(), ru.starter)
			m := &students[i].Marks[j]
			if err == nil {
				jobs = append(jobs, job{ru, answer, m})
			} else if !sub.Empty() { // or its notes have said why
				remark = err.Error()
			}
			*m = Mark{Exercise: ru.Name, Tests: ru.tests, Free: ru.free, Note: remark, remark: remark}
		}
	}

	tick = log.Progress("grading", len(jobs))
	results, err := parallel.Map(ctx, jobs, func(ctx context.Context, j job) (runner.Result, error) {
		defer tick()
		return r.Run(ctx, j.rubric.Exercise, j.answer, runner.Everything)
	})
	if err != nil {
		return nil, err
	}
	for i, j := range jobs {
		j.mark.record(results[i])
	}
	for i := range students {
		students[i].total()
	}
	return students, nil
}

// newRubric runs the starter, to learn what passes for free, and the solution,
// so that a fault of the tests or the machine is not charged to the class.
func newRubric(ctx context.Context, r *runner.Runner, e *catalog.Exercise) (rubric, error) {
	if !e.Runnable() {
		return rubric{}, fmt.Errorf("%s needs Linux: grade there, or name the other exercises", e.Name)
	}
	starter, err := e.Starter()
	if err != nil {
		return rubric{}, err
	}
	base, err := r.Run(ctx, e, starter, runner.Everything)
	if err != nil {
		return rubric{}, err
	}
	if !base.Caught() {
		return rubric{}, fmt.Errorf("%s cannot be graded: its starter must compile and fail\n%s", e.Name, base.Report(1))
	}
	if set, err := e.Variants(); !errors.Is(err, catalog.ErrNoKey) {
		res, err := r.Run(ctx, e, set.Solution.Source, runner.UntilHang)
		if err != nil {
			return rubric{}, err
		}
		if !res.Solved() {
			return rubric{}, fmt.Errorf("%s cannot be graded: its own solution does not pass here\n%s", e.Name, res.Report(1))
		}
	}
	return rubric{e, starter, len(base.Tests), base.Count(runner.Passed)}, nil
}
