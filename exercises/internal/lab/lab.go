// Package lab says what it takes to hand in a step that a student has typed: which
// packages count, and which files in them are the student's.
//
// An answer to a lab is a catalog.Tree, by path from the root of the course.
package lab

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/workspace"
)

// A Lab is a step, set as homework.
type Lab struct {
	Name     string // as in lab04
	Step     workspace.Step
	Packages []*Package // each after those that it imports
}

// NameOf returns the name of a step's lab.
func NameOf(s workspace.Step) string { return strings.Replace(s.Name, "step", "lab", 1) }

// All returns the course's labs, in order. A step has one if there is something
// to type in a package that every system has.
func All(c *catalog.Course) (labs []*Lab, err error) {
	for _, s := range workspace.Steps(c) {
		l, err := ofStep(c, s)
		if err != nil {
			return nil, err
		}
		if l.Packages != nil {
			labs = append(labs, l)
		}
	}
	byName := map[string][]*Package{}
	for _, l := range labs {
		for _, p := range l.Packages {
			byName[p.Name] = append(byName[p.Name], p)
		}
	}
	for _, namesakes := range byName {
		for _, p := range namesakes {
			p.Namesakes = namesakes
		}
	}
	return labs, nil
}

// Open returns the labs with these whole names.
func Open(c *catalog.Course, names ...string) (labs []*Lab, err error) {
	if len(names) == 0 {
		return nil, nil
	}
	all, err := All(c)
	if err != nil {
		return nil, err
	}
	byName := map[string]*Lab{}
	for _, l := range all {
		byName[l.Name] = l
	}
	for _, name := range names {
		if byName[name] == nil {
			return nil, fmt.Errorf("there is no %s; the steps with something to type on every system make %s", name, strings.Join(slices.Sorted(maps.Keys(byName)), ", "))
		}
		labs = append(labs, byName[name])
	}
	return labs, nil
}

func ofStep(c *catalog.Course, s workspace.Step) (*Lab, error) {
	work, err := s.Work(c)
	if err != nil {
		return nil, err
	}
	l := &Lab{Name: NameOf(s), Step: s}
	for _, dir := range work.Packages {
		p, err := readPackage(c, dir, work.Stubs.In(dir))
		if err != nil {
			return nil, err
		}
		if p.portable() {
			l.Packages = append(l.Packages, p)
		}
	}
	return l, nil
}

// Read returns the answer in the workspace at dir: the packages that have been
// worked on. It is empty if there are none.
func (l *Lab) Read(dir string) (catalog.Tree, error) {
	record, err := os.ReadFile(filepath.Join(dir, workspace.RecordFile))
	if err != nil {
		return nil, fmt.Errorf("the workspace of %s is no longer at %s (%w)", l.Name, dir, errors.Unwrap(err))
	}
	answer := catalog.Tree{}
	for _, p := range l.Packages {
		files, err := goFiles(dir, p.Dir)
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(files, func(name string, _ []byte) bool { return !p.Takes(name) })
		maps.Copy(answer, p.Answer(files, record))
	}
	return answer, nil
}
