package catalog

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Select returns the exercises that any of the patterns names, in course
// order. With no pattern it returns a handout's assignment, or else all. A
// pattern is the start of a name ("05", "05b") or of its slug, or a path.
func (c *Course) Select(patterns ...string) ([]*Exercise, error) {
	names := c.assigned()
	if len(patterns) > 0 {
		names = nil
		for _, p := range patterns {
			found, err := c.match(p)
			if err != nil {
				return nil, err
			}
			names = append(names, found...)
		}
		slices.Sort(names)
		names = slices.Compact(names)
	}
	var all []*Exercise
	for _, name := range names {
		e, err := c.load(name)
		if err != nil {
			return nil, err
		}
		all = append(all, e)
	}
	return all, nil
}

// One returns the one exercise that pattern names.
func (c *Course) One(pattern string) (*Exercise, error) {
	names, err := c.match(pattern)
	if err != nil {
		return nil, err
	}
	if len(names) > 1 {
		return nil, fmt.Errorf("%q could be any of %s", pattern, strings.Join(names, ", "))
	}
	return c.load(names[0])
}

func (c *Course) match(pattern string) ([]string, error) {
	if IsLab(pattern) {
		return nil, fmt.Errorf("%s is a lab, and this command takes only exercises: use check, and read the step's lesson", pattern)
	}
	names, err := match(c.Names, pattern)
	if err != nil && c.Assignment.Name != "" { // the lessons name others
		err = fmt.Errorf("%w\nThis handout holds only the assignment %s", err, c.Assignment)
	}
	return names, err
}

var oneDigit = regexp.MustCompile(`^[1-9](\D|$)`)

// lastName returns the exercise that a path is in, or else the path's last part.
func lastName(pattern string) string {
	if pattern == "." || pattern == AnswerFile {
		pattern, _ = filepath.Abs(pattern) // if that fails, nothing matches
	}
	p := strings.ReplaceAll(strings.ToLower(pattern), `\`, "/")
	for _, part := range slices.Backward(strings.Split(p, "/")) {
		if folder.MatchString(part) {
			return part
		}
	}
	return path.Base(p)
}

func match(names []string, pattern string) ([]string, error) {
	// Shells complete a name to a path, and people write "step5" for "05".
	p := lastName(pattern)
	if len(p) > 4 && strings.HasPrefix(p, "step") && p[4] <= '9' {
		p = p[4:]
	}
	if oneDigit.MatchString(p) {
		p = "0" + p
	}
	var found []string
	nearest, best := "", len(p)/3+2
	for _, name := range names {
		slug := name[4:]
		if strings.HasPrefix(name, p) || strings.HasPrefix(slug, p) {
			found = append(found, name)
		}
		for _, form := range append([]string{name, slug}, strings.Split(slug, "-")...) {
			if d := distanceToPrefix(p, form); d < best {
				nearest, best = name, d
			}
		}
	}
	switch {
	case found != nil:
		return found, nil
	case nearest != "":
		return nil, fmt.Errorf("no exercise is called %q; did you mean %s?", pattern, nearest)
	}
	return nil, fmt.Errorf(`no exercise is called %q; "go run ./exercises" lists them`, pattern)
}

// distanceToPrefix is the fewest one-letter edits that turn typed into a
// prefix of name.
func distanceToPrefix(typed, name string) int {
	row := make([]int, len(name)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(typed) {
		diagonal := row[0]
		row[0]++
		for j := range len(name) {
			if typed[i] != name[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return slices.Min(row)
}

// Resembles reports whether typed is a slip of the fingers away from word, or
// from its start.
func Resembles(typed, word string) bool {
	return len(typed) > 2 && distanceToPrefix(typed, word) <= (len(typed)+1)/3
}
