package catalog

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// A lab is a step that students type in. Here it is only a name: see package lab.
var labName = regexp.MustCompile(`(?i)^lab(\d\d?)$`)

// IsLab reports whether a name is like lab04.
func IsLab(name string) bool { return labName.MatchString(name) }

// LabName returns the whole name of a lab: lab04 for Lab4.
func LabName(typed string) string {
	n, _ := strconv.Atoi(typed[len("lab"):]) // digits
	return fmt.Sprintf("lab%02d", n)
}

// SplitLabs parts the names of labs from the others.
func SplitLabs(names []string) (exercises, labs []string) {
	for _, name := range names {
		if IsLab(name) {
			labs = append(labs, LabName(name))
		} else {
			exercises = append(exercises, name)
		}
	}
	slices.Sort(labs)
	return exercises, slices.Compact(labs)
}

// Labs returns the names of the assignment's labs, in course order.
func (a Assignment) Labs() []string {
	_, labs := SplitLabs(a.Names())
	return labs
}

// Exercises returns those of an assignment, which are none if it has only labs.
func (c *Course) Exercises(a Assignment) ([]*Exercise, error) {
	names, _ := SplitLabs(a.Names())
	if names == nil {
		return nil, nil
	}
	return c.Select(names...)
}
