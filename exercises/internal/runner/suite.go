package runner

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/build"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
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

// A suite is an exercise's tests, as read from their source.
type suite struct {
	*catalog.Exercise
	catalog.Files
	pkg   string // the answer's package
	tests []Test // with no verdict yet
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
	return s, s.allCount()
}

func readSuite(e *catalog.Exercise, files catalog.Files) (suite, error) {
	s := suite{Exercise: e, Files: files}
	for _, name := range slices.Sorted(maps.Keys(files.Code)) {
		if !strings.HasSuffix(name, "_test.go") || !builds(name, files.Code[name]) {
			continue
		}
		f, err := gosrc.Parse(e.Rel(name), files.Code[name])
		if err != nil {
			return suite{}, err
		}
		// Tests inside the answer's package would be open to its init functions.
		pkg, external := strings.CutSuffix(f.Name.Name, "_test")
		if !external {
			s.Strays = append(s.Strays, name)
			delete(s.Code, name)
			continue
		}
		s.pkg = pkg
		for _, spec := range f.Imports {
			if m := anExercise.FindStringSubmatch(gosrc.ImportPath(spec)); m != nil && m[1] != e.Name {
				return suite{}, fmt.Errorf("%s imports %s, and so tests that exercise's answer: import %s", e.Rel(name), m[1], e.Name)
			}
		}
		for _, fn := range f.Funcs() {
			if n := gosrc.FuncName(fn); testName.MatchString(n) {
				s.tests = append(s.tests, Test{Name: n, Verdict: NotRun, core: says(fn, coreDirective), race: says(fn, raceDirective)})
			}
		}
	}
	if len(s.tests) == 0 {
		return suite{}, fmt.Errorf("%s has no tests in a package whose name ends in _test", e.Name)
	}
	return s, nil
}

// builds reports whether the go command compiles a file on this system.
func builds(name string, src []byte) bool {
	ctx := build.Default
	ctx.CgoEnabled = false
	ctx.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(src)), nil }
	ok, _ := ctx.MatchFile("", name)
	return ok
}

func says(fn *ast.FuncDecl, directive string) bool {
	return fn.Doc != nil && slices.ContainsFunc(fn.Doc.List, func(c *ast.Comment) bool { return strings.TrimSpace(c.Text) == directive })
}

var testFunc = regexp.MustCompile(`(?m)^func (Test\w*)\(\w+ \*testing\.T\)`)

// allCount refuses a test that lies in the exercise's folder, at any depth, and
// is not among those that run. Its author believes that it counts.
func (s suite) allCount() error {
	return fs.WalkDir(os.DirFS(s.Dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || d.Name()[0] == '.' {
			return err
		}
		if name == catalog.AnswerFile || strings.HasPrefix(name, catalog.DataDir+"/") {
			return nil
		}
		src, err := s.Read(name)
		if m := testFunc.FindSubmatch(src); m != nil && (s.Code[name] == nil || !strings.HasSuffix(name, "_test.go") || !builds(name, src)) {
			return fmt.Errorf("%s in %s would not count: a test must be in package %s_test, in a file beside %s that is named like x_test.go and builds on this system",
				m[1], s.Rel(name), s.pkg, catalog.AnswerFile)
		}
		return err
	})
}
