package runner

import (
	"fmt"
	"go/ast"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
)

// The directives that a test's comment may end with.
const (
	coreDirective = "//timerlab:core" // the test is for the fault that the exercise is about
	raceDirective = "//timerlab:race" // the test runs under the race detector
)

// A suite is one package with its tests: an exercise, or part of a lab. Its paths,
// and an answer's, start at the root of the course.
type suite struct {
	name   string // of the exercise or the lab
	module string // the folder of the package's go.mod
	folder string
	pkg    string // the package's name
	tests  []Test // with no verdict yet

	given    catalog.Tree // what an answer is compiled with
	strays   []string     // the names of files in the folder that are left out
	replaced []string     // the course's files that one answer takes the place of
	starter  func() (catalog.Tree, error)
}

var (
	testName   = regexp.MustCompile(`^(Test|Fuzz|Example)($|[^a-z.][^.]*$)`)
	anExercise = regexp.MustCompile(catalog.Practice + `/(\d[^/]*)$`)
)

// wholeSuite is the exercise as it stands, and as its author means it.
func wholeSuite(e *catalog.Exercise) (suite, error) {
	files, err := e.Files()
	if err != nil {
		return suite{}, err
	}
	s, err := readSuite(e, files)
	if err != nil {
		return suite{}, err
	}
	return s, s.allCount(e)
}

func readSuite(e *catalog.Exercise, files catalog.Files) (suite, error) {
	s := suite{name: e.Name, module: catalog.Practice, folder: path.Clean(e.Rel("")), given: catalog.Tree{}, strays: files.Strays}
	s.starter = func() (catalog.Tree, error) {
		src, err := e.Starter()
		return answerTo(e, src), err
	}
	for _, name := range slices.Sorted(maps.Keys(files.Code)) {
		src := files.Code[name]
		s.given[e.Rel(name)] = src
		if !strings.HasSuffix(name, "_test.go") || !catalog.Builds(runtime.GOOS, name, src) {
			continue
		}
		f, err := gosrc.Parse(e.Rel(name), src)
		if err != nil {
			return suite{}, err
		}
		// Tests inside the answer's package would be open to its init functions.
		pkg, external := strings.CutSuffix(f.Name.Name, "_test")
		if !external {
			s.strays = append(s.strays, name)
			delete(s.given, e.Rel(name))
			continue
		}
		for _, spec := range f.Imports {
			if m := anExercise.FindStringSubmatch(gosrc.ImportPath(spec)); m != nil && m[1] != e.Name {
				return suite{}, fmt.Errorf("%s imports %s, and so tests that exercise's answer: import %s", e.Rel(name), m[1], e.Name)
			}
		}
		s.pkg = pkg
		s.tests = append(s.tests, testsIn(f)...)
	}
	if len(s.tests) == 0 {
		return suite{}, fmt.Errorf("%s has no tests in a package whose name ends in _test", e.Name)
	}
	return s, nil
}

func answerTo(e *catalog.Exercise, src []byte) catalog.Tree {
	return catalog.Tree{e.Rel(catalog.AnswerFile): src}
}

func testsIn(f *gosrc.File) (tests []Test) {
	for _, fn := range f.Funcs() {
		if name := gosrc.FuncName(fn); testName.MatchString(name) {
			tests = append(tests, Test{Name: name, Verdict: NotRun, core: says(fn, coreDirective), race: says(fn, raceDirective)})
		}
	}
	return tests
}

func says(fn *ast.FuncDecl, directive string) bool {
	return fn.Doc != nil && slices.ContainsFunc(fn.Doc.List, func(c *ast.Comment) bool { return strings.TrimSpace(c.Text) == directive })
}

var testFunc = regexp.MustCompile(`(?m)^func (Test\w*)\(\w+ \*testing\.T\)`)

// allCount refuses a test that lies in the exercise's folder, at any depth, and
// is not among those that run. Its author believes that it counts.
func (s suite) allCount(e *catalog.Exercise) error {
	return fs.WalkDir(os.DirFS(e.Dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || d.Name()[0] == '.' {
			return err
		}
		if name == catalog.AnswerFile || strings.HasPrefix(name, catalog.DataDir+"/") {
			return nil
		}
		src, err := e.Read(name)
		if m := testFunc.FindSubmatch(src); m != nil && (s.given[e.Rel(name)] == nil || !strings.HasSuffix(name, "_test.go") || !catalog.Builds(runtime.GOOS, name, src)) {
			return fmt.Errorf("%s in %s would not count: a test must be in package %s_test, in a file beside %s that is named like x_test.go and builds on this system",
				m[1], e.Rel(name), s.pkg, catalog.AnswerFile)
		}
		return err
	})
}
