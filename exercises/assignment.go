package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/grade"
)

// chooseAssignment returns what to grade, and the recorded assignment that this
// is all or part of, if there is one.
func (a *app) chooseAssignment(submissions []*grade.Submission, names []string) (chosen, whole catalog.Assignment, err error) {
	recorded, err := a.course.Assignments()
	if err != nil {
		return chosen, whole, err
	}
	zips := poll{recorded, slices.DeleteFunc(slices.Clone(submissions), func(s *grade.Submission) bool { return s.PackedFor == nil })}
	all := slices.Sorted(maps.Keys(recorded))
	candidates := all
	if a.assignment != "" {
		candidates = []string{a.assignment}
	} else if len(zips.voters) > 0 {
		candidates = zips.winners()
	}
	if len(candidates) > 0 && !slices.ContainsFunc(candidates, func(name string) bool { return !zips.same(name, candidates[0]) }) {
		whole = recorded[candidates[0]]
	}
	switch {
	case whole.Points == nil && (a.assignment != "" || len(names) == 0 && len(candidates) > 0):
		return chosen, whole, fmt.Errorf("the assignment may be %q, and this copy of the course has made %q: choose with -assignment, or name the exercises%s", candidates, all, zips)
	case whole.Points != nil && a.format != "gradescope": // which has an assignment of its own
		zips.noteOthers(whole.Name)
	}
	if len(names) == 0 && whole.Points != nil {
		return whole, whole, nil
	}
	chosen, err = a.course.Assign(whole, names...)
	if a.assignment == "" && len(zips.voters) == 0 && slices.ContainsFunc(chosen.Names(), func(name string) bool { return !whole.Has(name) }) {
		whole = catalog.Assignment{} // nothing but its being the only one spoke for it
		chosen, err = a.course.Assign(whole, names...)
	}
	return chosen, whole, err
}

// A poll asks the students' zips which assignment they are for.
type poll struct {
	recorded map[string]catalog.Assignment
	voters   []*grade.Submission // those that name any
}

// same allows for an update that was handed out under another name.
func (p poll) same(x, y string) bool {
	return x == y || p.recorded[x].Points != nil && maps.Equal(p.recorded[x].Points, p.recorded[y].Points)
}

func (p poll) votesFor(s *grade.Submission, assignment string) bool {
	return slices.ContainsFunc(s.PackedFor, func(name string) bool { return p.same(name, assignment) })
}

// votes returns the students whose zips name each assignment.
func (p poll) votes() map[string][]string {
	votes := map[string][]string{}
	for _, s := range p.voters {
		for _, name := range s.PackedFor {
			votes[name] = nil
		}
	}
	for name := range votes {
		for _, s := range p.voters {
			if p.votesFor(s, name) {
				votes[name] = append(votes[name], s.Label())
			}
		}
	}
	return votes
}

// winners returns the assignments that two thirds of the zips name or, if there
// is none, all that any does.
func (p poll) winners() []string {
	votes := p.votes()
	named := slices.Sorted(maps.Keys(votes))
	winners := slices.DeleteFunc(slices.Clone(named), func(name string) bool { return 3*len(votes[name]) < 2*len(p.voters) })
	if len(winners) == 0 {
		return named
	}
	return winners
}

// noteOthers puts a note on each submission that was not packed for the assignment.
func (p poll) noteOthers(assignment string) {
	for _, s := range p.voters {
		if !p.votesFor(s, assignment) {
			s.Notes = append(s.Notes, fmt.Sprintf("it was packed for %s, and is graded for %s", strings.Join(s.PackedFor, " and "), assignment))
		}
	}
}

// String has a line for each assignment, with the first few who packed for it.
func (p poll) String() (lines string) {
	const few = 5
	votes := p.votes()
	for _, name := range slices.Sorted(maps.Keys(votes)) {
		students := votes[name]
		if len(students) > few {
			students = append(students[:few], fmt.Sprint("and ", len(students)-few, " more"))
		}
		lines += fmt.Sprintf("\n  packed for %q: %s", name, strings.Join(students, ", "))
	}
	return lines
}
