package workspace

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
)

// A Step is what one start adds to a workspace.
type Step struct {
	Name   string // as in step05
	Folder string // of its lesson, its packages and its demo
}

// Steps returns the course's steps in order, with the lessons in final/lessons.
func Steps(c *catalog.Course) []Step {
	var steps []Step
	for _, folder := range c.Steps() {
		steps = append(steps, Step{Name: folder[:len("step05")], Folder: folder})
	}
	lessons, _ := fs.Glob(os.DirFS(c.Root), "final/lessons/[0-9][0-9]-*") // the pattern is well formed
	for _, folder := range lessons {
		steps = append(steps, Step{Name: "step" + path.Base(folder)[:len("10")], Folder: folder})
	}
	return steps
}

var stepNumber = regexp.MustCompile(`^(?:step)?(\d\d?)(?:$|\D)`)

// Find returns the step that is given as step05, 05, 5 or its folder.
func Find(c *catalog.Course, typed string) (Step, error) {
	n := 0
	if m := stepNumber.FindStringSubmatch(path.Base(strings.ReplaceAll(typed, `\`, "/"))); m != nil {
		n, _ = strconv.Atoi(m[1]) // digits
	}
	var names []string
	for _, s := range Steps(c) {
		if s.Name == fmt.Sprintf("step%02d", n) {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return Step{}, fmt.Errorf("there is no step %q; the steps are %s", typed, strings.Join(names, ", "))
}

// Work is what a step leaves to write. Its paths start at the root of the course.
type Work struct {
	// Packages are the folders that have something to write, each after those that
	// it imports.
	Packages []string
	// Stubs are the files that a learner writes, as they arrive, and the
	// NotWrittenFile of each package.
	Stubs catalog.Tree
}

// Work returns what s leaves to write. That is nothing, for a lesson that is only read.
func (s Step) Work(c *catalog.Course) (Work, error) {
	files, err := gather(c, s.Folder)
	if err != nil {
		return Work{}, err
	}
	stubs := catalog.Tree{}
	for name, src := range files {
		if s.teaches(name) && path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") {
			if err := addStub(stubs, name, src); err != nil {
				return Work{}, err
			}
		}
	}
	return Work{Packages: packages(files, stubs), Stubs: stubs}, nil
}

func (s Step) holds(file string) bool { return strings.HasPrefix(file, s.Folder+"/") }

// teaches reports whether file is part of what s teaches, and not the demo, a
// test's helper, or a stand-in for Linux.
func (s Step) teaches(file string) bool {
	dir, base := path.Split(strings.TrimPrefix(file, s.Folder+"/"))
	return s.holds(file) && dir != "" && !strings.HasPrefix(dir, "kit/") && base != "standin.go"
}

// packages returns the folders of files, each after those that it imports.
func packages(course, files catalog.Tree) []string {
	var dirs, ordered []string
	for name := range files {
		dirs = append(dirs, path.Dir(name))
	}
	slices.Sort(dirs)
	seen := map[string]bool{}
	var visit func(dir string)
	visit = func(dir string) {
		if seen[dir] {
			return
		}
		seen[dir] = true
		for _, dep := range dirs {
			for name := range files {
				if path.Dir(name) == dir && strings.Contains(string(course[name]), "/"+dep+`"`) {
					visit(dep)
				}
			}
		}
		ordered = append(ordered, dir)
	}
	for _, dir := range dirs {
		visit(dir)
	}
	return ordered
}
