package grade

import (
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/runner"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestCreditStartsFromTheStarter(t *testing.T) {
	for passed, want := range []float64{0, 0, 0, 33.3, 66.7, 100} {
		res := runner.Result{Tests: make([]runner.Test, 5)}
		for i := range passed {
			res.Tests[i].Verdict = runner.Passed
		}
		m := Mark{Tests: 5, Free: 2}
		m.record(res)
		check.Equal(t, "percent", want, m.Percent)
	}
}

func TestNamesStayTextInTheCSV(t *testing.T) {
	for name, want := range map[string]string{
		"=1+1":        "'=1+1",
		"+1":          "'+1",
		"-1":          "'-1",
		"@A1":         "'@A1",
		"\t=1":        "' =1",
		"\r=1":        "?=1",
		"a;=1":        "a;'=1",
		`Lee, "Jo"`:   `"Lee, ""Jo"""`,
		"Anne-Zoë 王明": "Anne-Zoë 王明",
	} {
		var got strings.Builder
		check.OK(t, writeCSV(&got, []Student{{Name: name, Percent: 50, Notes: []string{name}, Marks: []Mark{{Exercise: "01a-x", Percent: 50}}}}))
		check.Equal(t, "CSV", "\uFEFFstudent,01a-x,total,notes\n"+want+",50,50,"+want+"\n", got.String())
	}
}
