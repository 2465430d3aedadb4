package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/grade"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestGradeGoesByTheAssignmentOrAsks(t *testing.T) {
	t.Parallel()
	c, _ := toy.Course(t, nil)
	addExercise(t, c, "02a-other", "other")
	choose := func(flag, packedFor, names string) string {
		a := &app{assignment: flag}
		var err error
		a.course, err = catalog.Find(c.Root)
		check.OK(t, err)
		var class []*grade.Submission
		for i, zip := range strings.Fields(packedFor) {
			class = append(class, &grade.Submission{Name: fmt.Sprint("student", i), PackedFor: strings.Split(zip, "+")})
		}
		chosen, _, err := a.chooseAssignment(class, strings.Fields(names))
		if err != nil {
			return err.Error()
		}
		said := "<" + chosen.String()
		for _, s := range class {
			said += fmt.Sprint(" ", s.Name, s.Notes)
		}
		return said
	}
	handOut := func(name, exercise string) {
		tool(t, c.Root, exitOK, "handout", filepath.Join(t.TempDir(), name), exercise)
	}
	const ask = "choose with -assignment"
	toy.Contains(t, choose("", "", ""), "<01a=10 02a=10, 20 points")
	toy.Contains(t, choose("", "hw1", ""), ask)
	handOut("hw1", "01a=3")
	toy.Contains(t, choose("", "", ""), "<hw1: 01a=3,")
	toy.Contains(t, choose("", "", "01a 02a"), "<01a=10 02a=10,")
	handOut("hw1-v2", "01a=3")
	handOut("hw2", "02a=4")
	toy.Contains(t, choose("", "", ""), ask)
	toy.Contains(t, choose("", "hw2", ""), "<hw2: 02a=4,")
	toy.Contains(t, choose("", "hw2", "02a"), "<hw2: 02a=4,")
	toy.Contains(t, choose("", "hw1 hw1-v2", ""), "01a=3,")
	toy.Contains(t, choose("", "hw1 hw2", ""), ask, `"hw1": student0`, `"hw2": student1`)
	toy.Contains(t, choose("", "hw1 hw2 hw2", ""), "<hw2: 02a=4,", "student0[it was packed for hw1, and is graded for hw2] student1[]")
	toy.Contains(t, choose("", "hw2+hw1 hw2", ""), "<hw2: 02a=4,", "student0[]")
	toy.Contains(t, choose("", "hw2+hw1 hw1", ""), "<hw1: 01a=3,", "student0[]")
	toy.Contains(t, choose("", "hw2+hw1 hw2+hw1", ""), ask)
	toy.Contains(t, choose("hw2", "hw1 hw2", ""), "<hw2: 02a=4,")
	toy.Contains(t, choose("hw3", "", "01a"), ask)
}
