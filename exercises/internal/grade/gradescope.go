package grade

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/lab"
)

var (
	//go:embed gradescope/setup.sh
	setupScript []byte
	//go:embed gradescope/run_autograder
	runScript []byte
)

// Autograder returns the files of a Gradescope autograder for the assignment.
func Autograder(c *catalog.Course, a catalog.Assignment) (catalog.Tree, error) {
	exercises, err := c.Exercises(a)
	if err != nil {
		return nil, err
	}
	if _, err := lab.Open(c, a.Labs()...); err != nil {
		return nil, err
	}
	course, err := c.Export(a)
	if err != nil {
		return nil, err
	}
	for _, e := range exercises {
		set, err := e.Variants()
		if err != nil {
			return nil, err
		}
		course[e.Rel(catalog.AnswerFile)] = set.Starter.Source
	}
	a.Name = "gradescope" // as run_autograder calls it
	maps.Copy(course, a.Record())

	release, _, _ := strings.Cut(strings.Fields(runtime.Version())[0], "-") // less any vendor's suffix
	t := catalog.Tree{
		"setup.sh":       bytes.Replace(setupScript, []byte("GO_VERSION"), []byte(release), 1),
		"run_autograder": runScript,
	}
	for p, data := range course {
		t["course/"+p] = data
	}
	return t, nil
}

// WriteGradescope writes one student's results.json.
func WriteGradescope(w io.Writer, c *catalog.Course, s Student) error {
	type test struct {
		Name       string  `json:"name"`
		Score      float64 `json:"score"`
		MaxScore   float64 `json:"max_score"`
		Output     string  `json:"output"`
		Visibility string  `json:"visibility"`
	}
	results := struct {
		Score  float64 `json:"score"`
		Output string  `json:"output"`
		Tests  []test  `json:"tests"`
	}{}
	for _, note := range s.Notes {
		results.Output += "About your submission: " + oneLine(note) + "\n"
	}
	for _, m := range s.Marks {
		files, err := filesOf(c, m.Exercise)
		if err != nil {
			return err
		}
		// A student may upload again and again, and so would learn what hidden tests ask.
		visibility := "visible"
		if slices.ContainsFunc(slices.Collect(maps.Keys(files)), catalog.HeldBack) {
			visibility = "after_published"
		}
		results.Tests = append(results.Tests, test{m.Exercise, hundredths(m.earned()), m.Points, m.feedback(), visibility})
		results.Score = hundredths(results.Score + hundredths(m.earned()))
	}
	return json.NewEncoder(w).Encode(results)
}

// filesOf returns the files of an exercise, or of a lab's step.
func filesOf(c *catalog.Course, name string) (catalog.Tree, error) {
	if !catalog.IsLab(name) {
		return catalog.Gather(c.Root, catalog.Practice+"/"+name)
	}
	labs, err := lab.Open(c, name)
	if err != nil {
		return nil, err
	}
	return catalog.Gather(c.Root, labs[0].Step.Folder)
}
