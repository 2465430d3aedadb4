// Package catalog knows where the course keeps its exercises, and reads them.
// An exercise is a folder; there is no list to keep in step.
package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Practice is the exercises' module, relative to the root of the course.
const Practice = "exercises/practice"

// A Course is one copy of the repository, or of a handout.
type Course struct {
	Root   string   // absolute
	Module string   // the root module's path
	Names  []string // of the exercises, in course order

	// Assignment is the one that a handout was made for. Elsewhere it has no points.
	Assignment Assignment
}

var (
	// An exercise's name is its step, its place there and a slug.
	folder     = regexp.MustCompile(`^\d\d[a-z]-[a-z0-9-]+$`)
	moduleLine = regexp.MustCompile(`(?m)^module\s+(\S+)`)
)

// Find opens the course that dir is in.
func Find(dir string) (*Course, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	// The go command matches overlays by path, so both must see the same one.
	root, err = filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	for {
		if _, err := os.Stat(filepath.Join(root, Practice, "go.mod")); err == nil {
			return open(root)
		}
		if root == filepath.Dir(root) {
			return nil, errors.New("run this inside the course: no " + Practice + " here or above")
		}
		root = filepath.Dir(root)
	}
}

func open(root string) (*Course, error) {
	mod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		return nil, err
	}
	m := moduleLine.FindSubmatch(mod)
	if m == nil {
		return nil, fmt.Errorf("%s names no module", filepath.Join(root, "go.mod"))
	}
	c := &Course{Root: root, Module: string(m[1])}
	c.Assignment, err = c.readAssignment(assignmentFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries, err := os.ReadDir(c.Path(Practice))
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if !unicode.IsDigit(rune(e.Name()[0])) {
			continue
		}
		info, err := os.Stat(c.Path(Practice, e.Name())) // it may be a link to a folder
		if err != nil {
			return nil, fmt.Errorf("%s/%s leads nowhere: mend or remove the link (%w)", Practice, e.Name(), errors.Unwrap(err))
		}
		if info.IsDir() && !c.leftOver(e.Name()) {
			if err := c.add(e.Name()); err != nil {
				return nil, fmt.Errorf("%s/%s %w: rename it, or put _ before its name to set it aside", Practice, e.Name(), err)
			}
		}
	}
	return c, nil
}

// leftOver reports whether a folder is what remains of an exercise that has been
// renamed or removed: a learner's own files, or one that the handout replaces.
func (c *Course) leftOver(name string) bool {
	if !c.Assignment.Has(name) && folder.MatchString(name) &&
		slices.ContainsFunc(c.Assignment.Names(), func(other string) bool { return ID(other) == ID(name) }) {
		return true
	}
	entries, err := os.ReadDir(c.Path(Practice, name))
	return err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return e.Name() == Statement || e.Name() == KeyDir || strings.HasSuffix(e.Name(), "_test.go")
	})
}

// assigned returns the names of a handout's exercises, or else all.
func (c *Course) assigned() []string {
	if c.Assignment.Points != nil {
		names, _ := SplitLabs(c.Assignment.Names())
		return names
	}
	return c.Names
}

// add refuses a name that would leave an exercise out of the homework, or
// grade two exercises on one answer.
func (c *Course) add(name string) error {
	if !folder.MatchString(name) {
		return errors.New("is not named like 05e-my-exercise, in lower case")
	}
	for _, other := range c.Names {
		if ID(other) == ID(name) {
			return fmt.Errorf("has the same number and letter as %s", other)
		}
	}
	c.Names = append(c.Names, name)
	return nil
}

// ID returns the shortest name of an exercise, as in 05b, or the name of a lab.
func ID(name string) string {
	id, _, _ := strings.Cut(name, "-")
	return id
}

// Path returns the absolute path of a file in the course.
func (c *Course) Path(elem ...string) string {
	return filepath.Join(c.Root, filepath.Join(elem...))
}

// Steps returns the names of the steps' folders, in order.
func (c *Course) Steps() []string {
	steps, _ := fs.Glob(os.DirFS(c.Root), "step[0-9][0-9]-*") // the pattern is well formed
	return steps
}
