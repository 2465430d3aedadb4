package grade

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/runner"
	"example.com/timerlab/step01-timestamp/kit/check"
)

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
		check.OK(t, writeCSV(&got, []Student{{Submission: &Submission{Name: name, Notes: []string{name}}, Percent: 50, Marks: []Mark{{Exercise: "01a-x", Percent: 50}}}}))
		check.Equal(t, "CSV", "\uFEFFstudent,01a-x,total,notes\n"+want+",50,50,"+want+"\n", got.String())
	}
}

func TestGradingAgainKeepsWhatTheTeacherAdded(t *testing.T) {
	const (
		other = "\n== 01a-x: 100%\n  ok\nWell done.\n" // as the first release wrote it
		again = "\n== 02a-y: 50% of 30 points\n"
		ana   = "Ana: 50%\nSee me.\n" + other + "\n== 02a-y: 0%\n  FAIL\n\n== 09a-unassigned: 0%\n"
	)
	dir := class(t, catalog.Tree{
		"_feedback/Ana.txt":           []byte(ana),
		"_feedback/Bo.txt":            []byte("Bo: 50%\n" + again),
		"_feedback/Gone.txt":          []byte("Gone: 0%\n"),
		"_feedback/earlier-1/Ana.txt": []byte("first"),
	})
	marks := []Mark{{Exercise: "02a-y", Percent: 50, exact: 50, Points: 30}}
	students := []Student{{Submission: &Submission{Name: "Ana"}, Marks: marks}, {Submission: &Submission{Name: "Bo"}, Marks: marks}}
	for _, want := range []bool{true, false} {
		report, err := WriteFeedback(filepath.Join(dir, "_feedback"), students, func(e string) bool { return e != "09a-unassigned" })
		check.OK(t, err)
		check.Equal(t, "a folder for what is replaced is named", want, strings.Contains(report, "earlier-"))
	}
	got := catalog.Tree{}
	check.OK(t, got.Add(dir, "_feedback"))
	check.Equal(t, "files", catalog.Tree{
		"_feedback/Ana.txt":            []byte("Ana: 62.5%\n" + other + again),
		"_feedback/Bo.txt":             []byte("Bo: 50%\n" + again),
		"_feedback/earlier-1/Ana.txt":  []byte("first"),
		"_feedback/earlier-2/Ana.txt":  []byte(ana),
		"_feedback/earlier-2/Gone.txt": []byte("Gone: 0%\n"),
	}, got)
}

func TestTheTableEndsWithTheTestsThatMostFailed(t *testing.T) {
	var students []Student
	const pass, fail = runner.Passed, runner.Failed
	for _, verdicts := range [][]runner.Verdict{{pass, fail, runner.Hung}, {pass, pass, fail}, {pass, pass, pass}, {runner.NotRun, runner.NotRun, runner.NotRun}} {
		m := Mark{Exercise: "01a-x"}
		for i, v := range verdicts {
			m.result.Tests = append(m.result.Tests, runner.Test{Name: "Test" + "ABC"[i:i+1], Verdict: v})
		}
		students = append(students, Student{Submission: &Submission{}, Marks: []Mark{m}})
	}
	var table strings.Builder
	check.OK(t, writeTable(&table, students))
	_, end, _ := strings.Cut(table.String(), "answer ran:\n")
	check.Equal(t, "the list", "    2 of 3   01a TestC\n    1 of 3   01a TestB\n", end)
}
