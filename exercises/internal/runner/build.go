package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
)

// A suite is an exercise's tests, as read from their source.
type suite struct {
	pkg    string // the answer's package
	tests  []string
	strays []string
}

var (
	testName   = regexp.MustCompile(`^Test($|[^a-z.][^.]*$)`)
	anExercise = regexp.MustCompile(catalog.Practice + `/(\d[^/]*)$`)
)

func readSuite(e *catalog.Exercise) (suite, error) {
	files, strays, err := e.Support()
	if err != nil {
		return suite{}, err
	}
	s := suite{strays: strays}
	for _, name := range files {
		if ok, _ := build.Default.MatchFile(e.Dir, name); !ok || !strings.HasSuffix(name, "_test.go") {
			continue
		}
		src, err := e.Read(name)
		if err != nil {
			return suite{}, err
		}
		f, err := gosrc.Parse(e.Rel(name), src)
		if err != nil {
			return suite{}, err
		}
		// Tests inside the answer's package would be open to its init functions.
		pkg, external := strings.CutSuffix(f.Name.Name, "_test")
		if !external {
			s.strays = append(s.strays, name)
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
				s.tests = append(s.tests, n)
			}
		}
	}
	if len(s.tests) == 0 {
		return suite{}, fmt.Errorf("%s has no tests in a package whose name ends in _test", e.Name)
	}
	return s, nil
}

// overlay writes, in tmp, what tells the go command to compile the exercise
// with this answer and a receipt. Nothing in the course is touched.
func (r *Runner) overlay(tmp string, e *catalog.Exercise, s suite, answer []byte) (string, error) {
	receipt := r.Course.Module + "/exercises/internal/receipt"
	replace := map[string]string{}
	for _, name := range s.strays {
		replace[filepath.Join(e.Dir, name)] = ""
	}
	for name, src := range map[string][]byte{
		catalog.AnswerFile: answer,
		"receipt.go":       fmt.Appendf(nil, "package %s\nimport _ %q\n", s.pkg, receipt),
		"receipt_main_test.go": fmt.Appendf(nil,
			"package %s_test\nimport (\"testing\"; r %q)\nfunc TestMain(m *testing.M) { r.Main(m) }\n", s.pkg, receipt),
	} {
		replace[filepath.Join(e.Dir, name)] = filepath.Join(tmp, name)
		if err := os.WriteFile(filepath.Join(tmp, name), src, 0o600); err != nil {
			return "", err
		}
	}
	data, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	file := filepath.Join(tmp, "overlay.json")
	return file, os.WriteFile(file, data, 0o600)
}

// buildLimit is generous because a first build downloads go-cmp and compiles
// the standard library.
const buildLimit = 5 * time.Minute

// build compiles the tests into binary. If that fails it returns what the
// compiler said.
func (r *Runner) build(ctx context.Context, binary string, e *catalog.Exercise, s suite, answer []byte) (string, error) {
	tmp := filepath.Dir(binary)
	overlay, err := r.overlay(tmp, e, s, answer)
	if err != nil {
		return "", err
	}
	r.alone.RLock()
	defer r.alone.RUnlock()
	limited, cancel := context.WithTimeout(ctx, buildLimit)
	defer cancel()
	cmd := r.jail().Build(limited, "go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-overlay", overlay, "-o", binary, "./"+e.Name)
	cmd.Dir = r.Course.Path(catalog.Practice)
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GOTMPDIR="+tmp)
	out := &capped{stop: cancel}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = out, out, time.Second
	err = cmd.Run()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if _, failed := errors.AsType[*exec.ExitError](err); !failed {
		return "", err
	}
	if line := diskFull(out.String()); line != "" {
		return "", errors.New("cannot compile " + e.Name + ": " + line)
	}
	// A student has no use for where the teacher keeps the course.
	return compilerSays(strings.ReplaceAll(out.String(), r.Course.Root+string(filepath.Separator), ""), e, s), nil
}

var (
	buildNoise = regexp.MustCompile(`(?m)^(# .*|FAIL\b.*|go: downloading .*)\n`)
	sourceFile = regexp.MustCompile(`(?m)^(?:.*[/\\])?((?:answer|given\w*|\w+_test)\.go:\d+)`)
)

var aboutSource = regexp.MustCompile(`^\t|:\d+:`)

// diskFull returns the line in which the toolchain says that the disk is full,
// which is no fault of the answer's, or "". An answer can get those words into
// the output only in a message about its own source.
func diskFull(out string) string {
	for line := range strings.Lines(out) {
		line = strings.TrimRight(line, "\r\n")
		if strings.HasSuffix(line, "no space left on device") && !aboutSource.MatchString(line) {
			return line
		}
	}
	return ""
}

func compilerSays(out string, e *catalog.Exercise, s suite) string {
	if outOfMemory.MatchString(out) || strings.Contains(out, "signal: ") {
		return "It takes too much time or memory to compile."
	}
	// Give paths from the root, where an editor's terminal can follow them.
	out = sourceFile.ReplaceAllString(buildNoise.ReplaceAllString(out, ""), e.Rel("$1"))
	out = "It does not compile:\n" + clip(out)
	if len(s.strays) > 0 {
		out += "\nThe whole answer must be in " + catalog.AnswerFile + ". Left out: " + strings.Join(s.strays, ", ")
	}
	return out
}
