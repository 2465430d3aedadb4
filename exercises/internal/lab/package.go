package lab

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
	"example.com/timerlab/exercises/internal/workspace"
)

// A Package is one that a lab is graded on. Its files are by path from the root of
// the course.
type Package struct {
	Dir, Name string

	Stubs    catalog.Tree // the files to type, as they arrive
	Solution catalog.Tree // the same files, as the course has them
	Finished catalog.Tree // files that arrive finished, and that a student may change
	Fixed    catalog.Tree // the tests and the stubs' helper, which no student's file replaces
}

func readPackage(c *catalog.Course, dir string, stubs catalog.Tree) (*Package, error) {
	files, err := goFiles(c.Root, dir)
	if err != nil {
		return nil, err
	}
	helper := path.Join(dir, workspace.NotWrittenFile)
	p := &Package{
		Dir: dir, Name: gosrc.Package(stubs[helper]),
		Stubs: stubs, Solution: catalog.Tree{}, Finished: catalog.Tree{}, Fixed: catalog.Tree{helper: stubs[helper]},
	}
	delete(stubs, helper)
	for name, src := range files {
		switch {
		case stubs[name] != nil:
			p.Solution[name] = src
		case strings.HasSuffix(name, "_test.go"):
			p.Fixed[name] = src
		default:
			p.Finished[name] = src
		}
	}
	return p, nil
}

// goFiles reads those that the go command would, and so follows links.
func goFiles(root, dir string) (catalog.Tree, error) {
	entries, err := os.ReadDir(filepath.Join(root, dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	files := catalog.Tree{}
	for _, e := range entries {
		if catalog.IsGo(e.Name()) && !e.IsDir() {
			src, err := os.ReadFile(filepath.Join(root, dir, e.Name()))
			if err != nil {
				return nil, err
			}
			files[dir+"/"+e.Name()] = gosrc.Clean(src)
		}
	}
	return files, nil
}

// portable reports whether every student can write the package, and test it.
func (p *Package) portable() bool {
	for name, src := range p.Stubs {
		if !everywhere(name, src) {
			return false
		}
	}
	return len(p.Tests()) > 0
}

func everywhere(name string, src []byte) bool {
	return !slices.ContainsFunc([]string{"linux", "darwin", "windows"}, func(system string) bool { return !catalog.Builds(system, name, src) })
}

// Tests returns the files of tests that count: those that every system has.
func (p *Package) Tests() catalog.Tree {
	tests := maps.Clone(p.Fixed)
	maps.DeleteFunc(tests, func(name string, src []byte) bool {
		return !strings.HasSuffix(name, "_test.go") || !everywhere(name, src)
	})
	return tests
}

// Takes reports whether a student's file at this path is part of their answer.
func (p *Package) Takes(name string) bool {
	return catalog.IsGo(path.Base(name)) && !strings.HasSuffix(name, "_test.go") && p.Fixed[name] == nil
}

// Answer returns the answer among the files that p takes from a student's folder,
// given the record of their workspace if there is one. It is nil unless there is
// more than stubs, and what arrived finished.
func (p *Package) Answer(files catalog.Tree, record []byte) catalog.Tree {
	answer := catalog.Tree{}
	typed := false
	stubs, finished := fingerprints(p.Stubs), fingerprints(p.Finished)
	for name, src := range files {
		sum := gosrc.Fingerprint(src)
		given := workspace.Given(record, name, src)
		if finished[sum] || given && p.Stubs[name] == nil {
			continue // the grader has its own, which may be newer
		}
		answer[name] = src
		typed = typed || !given && !stubs[sum]
	}
	if !typed {
		return nil
	}
	return answer
}

// IsTheCourses reports whether files have all of the course's own code, comments and
// layout aside.
func (p *Package) IsTheCourses(files catalog.Tree) bool {
	theirs := fingerprints(files)
	for sum := range fingerprints(p.Solution) {
		if !theirs[sum] {
			return false
		}
	}
	return true
}

func fingerprints(files catalog.Tree) map[string]bool {
	sums := map[string]bool{}
	for _, src := range files {
		sums[gosrc.Fingerprint(src)] = true
	}
	return sums
}

// Lacking returns those of the other files that have no version among files. A
// student may rename a file, or join two, so a version is one that declares any of
// the same things.
func Lacking(files, others catalog.Tree) catalog.Tree {
	declared := map[string]bool{}
	for _, src := range files {
		for _, name := range declarations(src) {
			declared[name] = true
		}
	}
	lacking := maps.Clone(others)
	maps.DeleteFunc(lacking, func(name string, src []byte) bool {
		_, sameName := files[name]
		return sameName || slices.ContainsFunc(declarations(src), func(name string) bool { return declared[name] })
	})
	return lacking
}

func declarations(src []byte) (names []string) {
	f, err := gosrc.Parse("", src)
	if err != nil {
		return nil // the runner will show it
	}
	for _, decl := range f.Decls {
		names = append(names, gosrc.Names(decl)...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" || name == "init" })
}
