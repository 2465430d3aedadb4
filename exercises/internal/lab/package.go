package lab

import (
	"errors"
	"go/ast"
	"go/types"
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

	Namesakes []*Package // every lab's packages of this name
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
	finished := fingerprints(p.Finished)
	for name, src := range files {
		given := workspace.Given(record, name, src)
		if finished[gosrc.Fingerprint(src)] || given && p.Stubs[name] == nil {
			continue // the grader has its own, which may be newer
		}
		answer[name] = src
		typed = typed || !given && !p.isStub(src)
	}
	if !typed {
		return nil
	}
	return answer
}

// isStub reports whether a file has functions to write, and none of the package's is
// written in it. That knows the stubs of an earlier release or handout too.
func (p *Package) isStub(src []byte) bool {
	written, unwritten := functions(src)
	for _, stub := range p.Stubs {
		_, toWrite := functions(stub)
		if slices.ContainsFunc(toWrite, func(name string) bool { return slices.Contains(written, name) }) {
			return false
		}
	}
	return len(unwritten) > 0
}

// functions parts those of a file into the ones with a body of their own, and stubs.
func functions(src []byte) (written, unwritten []string) {
	f, err := gosrc.Parse("", src)
	if err != nil {
		return nil, nil // the runner will show it
	}
	for _, fn := range f.Funcs() {
		if onlyPanics(fn.Body) {
			unwritten = append(unwritten, gosrc.FuncName(fn))
		} else {
			written = append(written, gosrc.FuncName(fn))
		}
	}
	return written, unwritten
}

func onlyPanics(body *ast.BlockStmt) bool {
	if body == nil || len(body.List) != 1 {
		return false
	}
	call, ok := body.List[0].(*ast.ExprStmt)
	return ok && strings.HasPrefix(types.ExprString(call.X), "panic(notWritten(")
}

// Fits reports whether files are as much like this package as like any of its
// namesakes: steps 07 and 12 both have a loop.
func (p *Package) Fits(files catalog.Tree) bool {
	theirs := declared(files)
	shared := func(p *Package) int {
		names := declared(p.Stubs)
		maps.DeleteFunc(names, func(name string, _ bool) bool { return !theirs[name] })
		return len(names)
	}
	return !slices.ContainsFunc(p.Namesakes, func(other *Package) bool { return shared(other) > shared(p) })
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
	theirs := declared(files)
	lacking := maps.Clone(others)
	maps.DeleteFunc(lacking, func(name string, src []byte) bool {
		_, sameName := files[name]
		return sameName || slices.ContainsFunc(declarations(src), func(name string) bool { return theirs[name] })
	})
	return lacking
}

func declared(files catalog.Tree) map[string]bool {
	names := map[string]bool{}
	for _, src := range files {
		for _, name := range declarations(src) {
			names[name] = true
		}
	}
	return names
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
