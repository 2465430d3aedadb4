package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
)

// placed holds, for each exercise, the starter that was current when the tool
// last ran.
const placed = catalog.Practice + "/.passed/starters"

// upgrade corrects the imports of earlier releases' exercises. A command calls it
// before it compiles or exports one.
func (a *app) upgrade() error {
	changed, err := a.course.Upgrade()
	if err != nil {
		return fmt.Errorf("an import of a package that has moved cannot be corrected: %w", err)
	}
	for _, file := range changed {
		a.log.Printf("%s now imports its packages from their new places\n", file)
	}
	return nil
}

// update finishes what unpacking a handout began.
func (a *app) update() error {
	if a.course.Assignment.Points == nil {
		return nil
	}
	if err := a.sweep(a.course); err != nil {
		return err
	}
	exercises, err := a.course.Select(a.course.Names...)
	for _, e := range exercises {
		err = errors.Join(err, a.placeStarter(e))
	}
	return err
}

func (a *app) sweep(c *catalog.Course) error {
	to, err := c.Sweep()
	if to != "" {
		a.log.Printf("Files of an earlier handout have moved to %s, in %s\n", to, c.Root)
	}
	return err
}

// placeStarter writes an answer.go that is missing, or is only a starter that
// the teacher has since corrected.
func (a *app) placeStarter(e *catalog.Exercise) error {
	starter, err := e.Starter()
	if err != nil {
		return err
	}
	before, _ := os.ReadFile(a.course.Path(placed, e.Name)) // there is none at first
	answer, err := e.Read(catalog.AnswerFile)
	replace := errors.Is(err, fs.ErrNotExist)
	if !replace {
		if err != nil || bytes.Equal(before, starter) {
			return err
		}
		replace, err = e.Untouched(answer)
		if err != nil {
			return err
		}
		// Today's starter with other comments may hold the learner's notes.
		replace = replace && gosrc.Fingerprint(answer) != gosrc.Fingerprint(starter) || before != nil && gosrc.Same(answer, before)
	}
	if replace {
		saved, err := resetAnswer(e)
		if err != nil {
			return err
		}
		if saved != "" {
			a.log.Printf("%s has a new starter. The old one is kept in %s\n", e.Name, e.Rel(saved))
		}
	}
	return catalog.Tree{e.Name: starter}.Overwrite(a.course.Path(placed))
}
