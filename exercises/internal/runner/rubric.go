package runner

import (
	"context"
	"fmt"
	"slices"

	"example.com/timerlab/exercises/internal/catalog"
)

// half is the most that an answer earns while it has the exercise's own fault.
const half = 50

// A Rubric turns the result of an answer into a mark.
type Rubric struct {
	Tests int
	Free  int // how many pass with no work done

	core  []string // the tests for the fault that the exercise is about
	parts []Rubric // a lab has one for each package
}

// NewRubric runs the starter and the empty answer, to learn what passes for free,
// and the solution, so that a fault of the tests or the machine is not charged
// to the class.
func NewRubric(ctx context.Context, r *Runner, e *catalog.Exercise) (Rubric, error) {
	if !e.Runnable() {
		return Rubric{}, fmt.Errorf("%s needs Linux: grade there, or name the other exercises", e.Name)
	}
	set, err := e.Variants()
	if err != nil {
		return Rubric{}, fmt.Errorf("%s cannot be graded: %w", e.Name, err)
	}
	var results []Result
	for _, v := range []catalog.Variant{set.Solution, set.Starter, set.Empty} {
		res, err := r.Run(ctx, e, v.Source, Everything)
		if err != nil {
			return Rubric{}, err
		}
		if problem := judge(v, res); problem != "" {
			return Rubric{}, fmt.Errorf("%s cannot be graded: %s", e.Name, problem)
		}
		results = append(results, res)
	}
	return rubricFrom(e, results[1], results[2]), nil
}

func countFree(starter, empty Result) Rubric {
	ru := Rubric{Tests: len(starter.Tests), Free: starter.Count(Passed)}
	if !empty.Solved() { // or nothing would be left to earn
		ru.Free = max(ru.Free, empty.Count(Passed))
	}
	return ru
}

func rubricFrom(e *catalog.Exercise, starter, empty Result) Rubric {
	ru := countFree(starter, empty)
	marked := slices.ContainsFunc(starter.Tests, func(t Test) bool { return t.core })
	for _, t := range starter.Tests {
		if t.core || !marked && e.Kind == catalog.FindTheBug && t.Verdict != Passed {
			ru.core = append(ru.core, t.Name)
		}
	}
	return ru
}

// Credit returns the percentage of the way from doing nothing to the solution.
// Breaking a rule that held costs as much as mending one earns. If the answer is
// held to half, why says so.
func (ru Rubric) Credit(res Result) (percent float64, why string) {
	percent = 100 * float64(ru.earned(res)) / float64(max(1, ru.Tests-ru.Free))
	for _, t := range res.Tests {
		if percent > half && t.Verdict != Passed && slices.Contains(ru.core, t.Name) {
			return half, "half at most, since " + t.Name + " tests what the exercise is about"
		}
	}
	return percent, ""
}

// earned counts the passes beyond those that are free. A lab's package that falls
// short of those takes nothing from the others.
func (ru Rubric) earned(res Result) (passes int) {
	if ru.parts == nil {
		return max(0, res.Count(Passed)-ru.Free)
	}
	for i, part := range ru.parts {
		passes += part.earned(res.Parts[i].Result)
	}
	return passes
}
