package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
)

// errNoDetector is why a test that needs the race detector could not have it.
var errNoDetector = errors.New("the race detector does not work here: it needs a 64-bit system and, " +
	`except on macOS, a C compiler and its static libraries ("sudo apt install gcc libc6-dev")`)

// A program is the tests, compiled with one answer.
type program struct {
	suite
	dir  string // a temporary folder
	race bool
}

// file has the suffix that Windows needs, and the others do not mind.
func (b program) file() string { return filepath.Join(b.dir, fmt.Sprintf("race-%v.exe", b.race)) }

// build makes b, or says why the answer does not allow that. An answer is to
// blame only if the compiler finds fault with the exercise's source, or if the
// starter builds and starts where the answer does not. Anything else is an error.
func (r *Runner) build(ctx context.Context, b program, answer []byte) (rejected string, err error) {
	said, err := r.tryBuild(ctx, b, answer)
	if err == nil && said != "" && !b.aboutSource(said) {
		if err := r.buildControl(ctx, b, answer); err != nil {
			return "", err
		}
		said, err = r.tryBuild(ctx, b, answer) // the machine may have recovered meanwhile
	}
	if err != nil || said == "" {
		return "", err
	}
	return b.compilerSays(said), nil
}

// aboutSource reports whether the compiler ran, and complained of the exercise.
// A setup that failed has not got that far, though it too names a line.
func (b program) aboutSource(said string) bool {
	return !strings.Contains(said, "[setup failed]") &&
		regexp.MustCompile(`(?m)^# \S*/`+b.Name+`\b.*\n.*\.go:\d+:`).MatchString(said)
}

// buildControl builds the starter, with the modules that the answer needs.
func (r *Runner) buildControl(ctx context.Context, b program, answer []byte) error {
	starter, err := b.Starter()
	if err != nil {
		return err
	}
	f, err := gosrc.Parse(b.Rel(catalog.AnswerFile), starter)
	if err != nil {
		return err
	}
	for prefix, pkg := range modules {
		if slices.ContainsFunc(gosrc.Imports(answer), func(p string) bool { return strings.HasPrefix(p, prefix) }) {
			f.Replace(f.Name.End(), f.Name.End(), fmt.Sprintf("; import _ %q", prefix+pkg))
		}
	}
	said, err := r.tryBuild(ctx, b, f.Bytes())
	cause := Indent(clip(buildNoise.ReplaceAllString(said, "")))
	switch {
	case err != nil || said == "":
		return err
	case b.race:
		return fmt.Errorf("%s: %w\n%s", b.Name, errNoDetector, cause)
	}
	return fmt.Errorf("%s cannot be tested here, whatever the answer: even its starter does not build and start\n%s", b.Name, cause)
}

// buildLimit is generous because a first build downloads go-cmp and compiles
// the standard library.
const buildLimit = 5 * time.Minute

// tryBuild compiles b and sees that it starts. If not, it returns what was said.
func (r *Runner) tryBuild(ctx context.Context, b program, answer []byte) (said string, err error) {
	overlay, err := r.overlay(b, answer)
	if err != nil {
		return "", err
	}
	ldflags, cgo := "-ldflags=-s -w", "CGO_ENABLED=0"
	if b.race && runtime.GOOS != "darwin" {
		cgo = "CGO_ENABLED=1"
		if r.Jail != nil { // which may hold no C library
			ldflags += " -linkmode=external -extldflags=-static"
		}
	}
	r.alone.RLock()
	defer r.alone.RUnlock()
	limited, cancel := context.WithTimeout(ctx, buildLimit)
	defer cancel()
	cmd := r.jail().Build(limited, "go", "test", "-c", "-vet=off", fmt.Sprint("-race=", b.race), ldflags, "-overlay", overlay, "-o", b.file(), "./"+b.Name)
	cmd.Dir = r.Course.Path(catalog.Practice)
	// The user's own settings must not sway a mark. An empty GOFLAGS would leave
	// those of "go env -w" in force.
	cmd.Env = append(cmd.Environ(), cgo, "GOFLAGS=-buildvcs=false", "GOWORK=off", "GO111MODULE=on",
		"GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "GOTMPDIR="+b.dir)
	out := &capped{stop: cancel}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = out, out, time.Second
	// The tests run in b.dir, where an answer should find no hidden test to read.
	if err = errors.Join(cmd.Run(), os.RemoveAll(filepath.Dir(overlay))); err == nil {
		out, err = r.start(ctx, b, time.Minute, "") // with no secret, it stops short of the answer's code
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if _, failed := errors.AsType[*exec.ExitError](err); !failed {
		return "", err
	}
	// A student has no use for where the teacher keeps the course.
	said = cmp.Or(strings.TrimSpace(out.String()), err.Error()) + "\n"
	return strings.ReplaceAll(said, r.Course.Root+string(filepath.Separator), ""), nil
}

// overlay writes what tells the go command to compile the suite with this answer
// and a receipt. Nothing in the course is touched.
func (r *Runner) overlay(b program, answer []byte) (string, error) {
	receipt := r.Course.Module + "/exercises/internal/receipt"
	files := catalog.Tree{
		catalog.AnswerFile: answer,
		"receipt.go":       fmt.Appendf(nil, "package %s\nimport _ %q\n", b.pkg, receipt),
		"receipt_main_test.go": fmt.Appendf(nil,
			"package %s_test\nimport (\"testing\"; r %q)\nfunc TestMain(m *testing.M) { r.Main(m) }\n", b.pkg, receipt),
	}
	maps.Copy(files, b.Code)
	dir := filepath.Join(b.dir, "source")
	if err := files.Write(dir); err != nil {
		return "", err
	}
	replace := map[string]string{}
	for _, name := range b.Strays {
		replace[filepath.Join(b.Dir, name)] = ""
	}
	for name := range files {
		replace[filepath.Join(b.Dir, name)] = filepath.Join(dir, name)
	}
	data, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	file := filepath.Join(dir, "overlay.json")
	return file, os.WriteFile(file, data, 0o600)
}

var (
	buildNoise = regexp.MustCompile(`(?m)^(# .*|FAIL\b.*|go: downloading .*)\n`)
	sourceFile = regexp.MustCompile(`(?m)^(?:.*[/\\])?((?:answer|given\w*|\w+_test)\.go:\d+)`)
)

func (s suite) compilerSays(out string) string {
	if outOfMemory.MatchString(out) || strings.Contains(out, "signal: ") {
		return "It takes too much time or memory to compile and start."
	}
	// Give paths from the root, where an editor's terminal can follow them.
	out = sourceFile.ReplaceAllString(buildNoise.ReplaceAllString(out, ""), s.Rel("$1"))
	out = "It does not compile:\n" + clip(out)
	if len(s.Strays) > 0 {
		out += "\nThe whole answer must be in " + catalog.AnswerFile + ". Left out: " + strings.Join(s.Strays, ", ")
	}
	return out
}
