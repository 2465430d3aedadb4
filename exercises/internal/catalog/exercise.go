package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"example.com/timerlab/exercises/internal/gosrc"
)

// The files and folders of an exercise. The go command ignores folders whose
// names start with an underscore.
const (
	Statement   = "README.md"
	HintsFile   = "hints.md"
	AnswerFile  = "answer.go"
	KeyDir      = "_key"
	DataDir     = "testdata"
	StarterFile = "_starter/answer.go.txt" // takes the key's place in a handout
)

// FindTheBug is the Kind of an exercise whose starter looks finished.
const FindTheBug = "find the bug"

// ErrNoKey is returned for what a handout leaves out.
var ErrNoKey = errors.New("this copy of the course is a handout, which has no solutions or hidden tests")

// An Exercise is one folder of the practice module.
type Exercise struct {
	Name    string // as in 05b-some-slug
	Dir     string // absolute
	Title   string
	Kind    string
	Minutes int
	Linux   bool // it needs the Linux kernel

	course *Course
}

var header = regexp.MustCompile(`^# (.+)\n\nKind: (write the missing part|find the bug|write the test)\. Time: (\d+) minutes\.( Needs Linux\.)?\n`)

func (c *Course) load(name string) (*Exercise, error) {
	e := &Exercise{Name: name, Dir: c.Path(Practice, name), course: c}
	text, err := e.Read(Statement)
	if err != nil {
		return nil, err
	}
	m := header.FindStringSubmatch(string(text))
	if m == nil {
		return nil, fmt.Errorf(`%s must start with "# Title", an empty line, and a line like "Kind: find the bug. Time: 15 minutes."`, e.Rel(Statement))
	}
	e.Title = m[1]
	e.Kind = m[2]
	e.Linux = m[4] != ""
	e.Minutes, err = strconv.Atoi(m[3])
	return e, err
}

// ID is the shortest name of the exercise, as in 05b.
func (e *Exercise) ID() string { return ID(e.Name) }

// Rel returns the path of one of the exercise's files, from the course's root.
func (e *Exercise) Rel(file string) string { return Practice + "/" + e.Name + "/" + file }

// GoTest returns the plain go command that runs the exercise's tests.
func (e *Exercise) GoTest() string { return "go -C " + Practice + " test ./" + e.Name }

// Runnable reports whether the exercise can run on this system.
func (e *Exercise) Runnable() bool { return !e.Linux || runtime.GOOS == "linux" }

// Read returns one of the exercise's files, with Unix line ends.
func (e *Exercise) Read(file string) ([]byte, error) {
	data, err := os.ReadFile(filepath.Join(e.Dir, file))
	return gosrc.Clean(data), err
}

// Support returns the names of the Go files that an answer is compiled with,
// and of those beside them that are no part of the exercise.
func (e *Exercise) Support() (support, strays []string, err error) {
	entries, err := os.ReadDir(e.Dir)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == AnswerFile, !IsGo(name):
		case strings.HasPrefix(name, "given"), strings.HasSuffix(name, "_test.go"):
			support = append(support, name)
		default:
			strays = append(strays, name)
		}
	}
	return support, strays, err
}

// IsGo reports whether the go command takes a file for Go source.
func IsGo(name string) bool { return filepath.Ext(name) == ".go" && name[0] != '.' && name[0] != '_' }

// Builds reports whether the go command compiles a file on a system, such as "linux".
func Builds(system, name string, src []byte) bool {
	ctx := build.Default
	ctx.GOOS = system
	ctx.CgoEnabled = false
	ctx.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(src)), nil }
	ok, err := ctx.MatchFile("", path.Base(name))
	return ok || err != nil // the compiler will say what is wrong with it
}

var hintHeading = regexp.MustCompile(`(?m)^## Hint \d+.*$`)

// Hints returns the hints, gentlest first.
func (e *Exercise) Hints() ([]string, error) {
	text, err := e.Read(HintsFile)
	hints := hintHeading.Split(string(text), -1)[1:]
	for i := range hints {
		hints[i] = strings.TrimSpace(hints[i])
	}
	return hints, err
}

// HasKey reports whether the solution is here, as it is not in a handout.
func (e *Exercise) HasKey() bool {
	_, err := os.Stat(filepath.Join(e.Dir, KeyDir))
	return !errors.Is(err, fs.ErrNotExist)
}

func (e *Exercise) readKey(file string) ([]byte, error) {
	if !e.HasKey() {
		return nil, ErrNoKey
	}
	return e.Read(KeyDir + "/" + file)
}

// Explanation returns the text that goes with the solution.
func (e *Exercise) Explanation() (string, error) {
	text, err := e.readKey("explanation.md")
	return strings.TrimSpace(string(text)), err
}

// Variants returns the solution, and what is derived from it.
func (e *Exercise) Variants() (VariantSet, error) {
	solution, err := e.readKey("solution.go")
	if err != nil {
		return VariantSet{}, err
	}
	diff, err := e.readKey("variants.diff")
	if err != nil {
		return VariantSet{}, err
	}
	set, err := derive(solution, string(diff))
	if err != nil {
		return VariantSet{}, fmt.Errorf("%s: %w", e.Rel(KeyDir+"/variants.diff"), err)
	}
	return set, nil
}
