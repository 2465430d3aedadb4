package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
)

const exercisesEnd = "<!-- /exercises -->"

// statementRE matches the first three lines of an exercise's statement.
var statementRE = regexp.MustCompile(`^# (.+)\n\nKind: (.+)\. Time: (\d+) minutes\.( Needs Linux\.)?\n`)

// exerciseList returns a list of links to the exercises of the page's step, or
// of the step that the marker names.
func (c *checker) exerciseList(p *page, m marker) ([]string, error) {
	step := cmp.Or(strings.Join(m.words, " "), stepOf(p.name))
	if step == "" {
		return nil, errors.New("outside a lesson, name the step, as in <!-- exercises: 10 -->")
	}
	pattern := "exercises/practice/" + step + "[a-z]-*/README.md"
	statements, err := fs.Glob(os.DirFS(c.root), pattern)
	if err != nil {
		return nil, err
	}
	if len(statements) == 0 {
		return nil, fmt.Errorf("there is no %s", pattern)
	}
	toRoot := strings.Repeat("../", strings.Count(p.name, "/"))
	var list []string
	for _, name := range statements {
		statement, err := c.read(name)
		if err != nil {
			return nil, err
		}
		facts := statementRE.FindStringSubmatch(strings.Join(statement.lines, "\n"))
		if facts == nil {
			return nil, fmt.Errorf("%s does not start with a title, a blank line, and its kind and time", name)
		}
		id, _, _ := strings.Cut(path.Base(path.Dir(name)), "-")
		about := facts[2] + ", " + facts[3] + " minutes"
		if facts[4] != "" {
			about += ", needs Linux"
		}
		list = append(list, fmt.Sprintf("- [%s: %s](%s) (%s)", id, facts[1], toRoot+name, about))
	}
	return append(list, "", exercisesEnd), nil
}
