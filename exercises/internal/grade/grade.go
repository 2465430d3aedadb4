// Package grade takes answers from a student's folder to the teacher's grade
// book: it packs them, finds them in a download, marks them and reports.
package grade

import (
	"context"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/runner"
)

// A Student is one row of the grade book.
type Student struct {
	*Submission
	Submitted string  `json:"submitted,omitempty"`
	Percent   float64 `json:"percent"` // the marks, weighed by their points
	Marks     []Mark  `json:"exercises"`
}

// share returns how much of their points the marks earn, from 0 to 1.
func share(marks []Mark) float64 {
	var earned, possible float64
	for _, m := range marks {
		earned += m.earned()
		possible += m.Points
	}
	return earned / possible
}

func (m Mark) earned() float64 { return m.Points * m.exact / 100 }

// A Mark is one student's result on one exercise or lab.
type Mark struct {
	Exercise string  `json:"name"`
	Percent  float64 `json:"percent"`
	Points   float64 `json:"points"` // what the exercise is worth
	Passed   int     `json:"passed"`
	Tests    int     `json:"tests"`
	Free     int     `json:"passedByStarter"`
	Note     string  `json:"note,omitempty"` // why it fell short, unless tests simply failed

	exact  float64 // Percent before rounding, so that a third of 30 points is 10
	remark string  // the part of Note that is about finding the answer
	result runner.Result
}

// Grade marks every submission on the assignment.
func (c *Class) Grade(ctx context.Context, r *runner.Runner, a catalog.Assignment, progress runner.Progress) ([]Student, error) {
	tick := progress("preparing", len(a.Points))
	tasks, err := runner.Parallel(ctx, a.Names(), func(ctx context.Context, name string) (task, error) {
		defer tick()
		return prepare(ctx, r, name)
	})
	if err != nil {
		return nil, err
	}

	type job struct {
		rubric runner.Rubric
		test   trial
		mark   *Mark
	}
	var jobs []job
	students := make([]Student, len(c.Submissions))
	for i, sub := range c.Submissions {
		students[i] = Student{Submission: sub, Marks: make([]Mark, len(tasks))}
		if !sub.attempt.IsZero() {
			students[i].Submitted = sub.attempt.Format(time.DateTime)
		}
		for j, t := range tasks {
			test, remark, err := t.find(sub)
			m := &students[i].Marks[j]
			if err == nil {
				jobs = append(jobs, job{t.rubric, test, m})
			} else if !sub.Empty() { // or its notes have said why
				remark = err.Error()
			}
			*m = Mark{Exercise: t.name, Points: a.Points[t.name], Tests: t.rubric.Tests, Free: t.rubric.Free, Note: remark, remark: remark}
		}
	}

	tick = progress("grading", len(jobs))
	results, err := runner.Parallel(ctx, jobs, func(ctx context.Context, j job) (runner.Result, error) {
		defer tick()
		return j.test(ctx)
	})
	if err != nil {
		return nil, err
	}
	for i, j := range jobs {
		j.mark.record(j.rubric, results[i])
	}
	for i := range students {
		students[i].Percent = round(100 * share(students[i].Marks))
	}
	return students, nil
}
