package grade

import (
	"math"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/runner"
)

// record marks an answer by its result.
func (m *Mark) record(ru runner.Rubric, res runner.Result) {
	percent, why := ru.Credit(res)
	m.result = res
	m.Passed = res.Count(runner.Passed)
	m.exact, m.Percent = percent, round(percent)
	m.remark = joined(m.remark, why)
	m.Note = joined(m.Note, why, cause(res))
}

func joined(notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; ")
}

// cause puts in a line what went wrong, if it was more than failing a test.
func cause(res runner.Result) string {
	if res.Parts != nil {
		var causes []string
		for _, p := range res.Parts {
			if why := cause(p.Result); why != "" && why != runner.NotStarted { // finding the answer has said that
				causes = append(causes, p.Package+": "+why)
			}
		}
		return joined(causes...)
	}
	if res.Rejected != "" {
		first, rest, _ := strings.Cut(res.Rejected, "\n")
		if strings.HasSuffix(first, ":") {
			second, _, _ := strings.Cut(rest, "\n")
			return first + " " + second
		}
		return first
	}
	for _, t := range res.Tests {
		if t.Verdict != runner.Passed && t.Verdict != runner.Failed {
			return t.Name + " " + string(t.Verdict)
		}
	}
	return ""
}

func round(percent float64) float64 { return math.Round(percent*10) / 10 }
