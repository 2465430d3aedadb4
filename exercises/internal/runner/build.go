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
	"path"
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
func (r *Runner) build(ctx context.Context, b program, answer catalog.Tree) (rejected string, err error) {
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
		regexp.MustCompile(`(?m)^# \S*/`+path.Base(b.folder)+`\b.*\n.*\.go:\d+:`).MatchString(said)
}

// buildControl builds the starter, with the modules that the answer needs.
func (r *Runner) buildControl(ctx context.Context, b program, answer catalog.Tree) error {
	control, err := b.starter()
	if err != nil {
		return err
	}
	var imports []string
	for _, src := range answer {
		imports = append(imports, gosrc.Imports(src)...)
	}
	for prefix, pkg := range modules {
		if slices.ContainsFunc(imports, func(p string) bool { return strings.HasPrefix(p, prefix) }) {
			control[b.folder+"/needs_"+pkg+".go"] = fmt.Appendf(nil, importOnly, b.pkg, prefix+pkg)
		}
	}
	b.replaced = nil
	said, err := r.tryBuild(ctx, b, control)
	cause := Indent(clip(buildNoise.ReplaceAllString(said, "")))
	switch {
	case err != nil || said == "":
		return err
	case b.race:
		return fmt.Errorf("%s: %w\n%s", b.name, errNoDetector, cause)
	}
	return fmt.Errorf("%s cannot be tested here, whatever the answer: even its starter does not build and start\n%s", b.name, cause)
}

// buildLimit is generous because a first build downloads go-cmp and compiles
// the standard library.
const buildLimit = 5 * time.Minute

// tryBuild compiles b and sees that it starts. If not, it returns what was said.
func (r *Runner) tryBuild(ctx context.Context, b program, answer catalog.Tree) (said string, err error) {
	overlay, err := r.overlay(b, answer)
	if err != nil {
		return "", err
	}
	ldflags := "-ldflags=-s -w"
	cgo := "CGO_ENABLED=0"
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
	cmd := r.jail().Build(limited, "go", "test", "-c", "-vet=off", fmt.Sprint("-race=", b.race), ldflags, "-overlay", overlay, "-o", b.file(), "./"+strings.TrimPrefix(b.folder, b.module+"/"))
	cmd.Dir = r.Course.Path(b.module)
	// The user's own settings must not sway a mark. An empty GOFLAGS would leave
	// those of "go env -w" in force.
	cmd.Env = append(cmd.Environ(), cgo, "GOFLAGS=-buildvcs=false", "GOWORK=off", "GO111MODULE=on",
		"GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "GOTMPDIR="+b.dir)
	out := &capped{stop: cancel}
	cmd.Stdout = out
	cmd.Stderr = out
	cmd.WaitDelay = time.Second
	// The tests run in b.dir, where an answer should find no hidden test to read.
	err = errors.Join(cmd.Run(), os.RemoveAll(filepath.Dir(overlay)))
	if err == nil {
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

const (
	// receiptDir is where the compiler finds package receipt. From its own folder,
	// a step could not import it.
	receiptDir = "internal/receipt"

	importOnly = "package %s\nimport _ %q\n"
)

// overlay writes what tells the go command to compile the suite with this answer
// and a receipt. Nothing in the course is touched.
func (r *Runner) overlay(b program, answer catalog.Tree) (string, error) {
	src, err := os.ReadFile(r.Course.Path("exercises/internal/receipt/receipt.go"))
	if err != nil {
		return "", err
	}
	receipt := r.Course.Module + "/" + receiptDir
	files := catalog.Tree{}
	maps.Copy(files, answer)
	maps.Copy(files, b.given)
	files[receiptDir+"/receipt.go"] = src
	files[b.folder+"/receipt_main_test.go"] = fmt.Appendf(nil,
		"package %s_test\nimport (\"testing\"; r %q)\nfunc TestMain(m *testing.M) { r.Main(m) }\n", b.pkg, receipt)
	for name, src := range answer { // so that none of its packages starts before the receipt
		files[path.Dir(name)+"/receipt_import.go"] = fmt.Appendf(nil, importOnly, gosrc.Package(src), receipt)
	}
	dir := filepath.Join(b.dir, "source")
	if err := files.Write(dir); err != nil {
		return "", err
	}
	replace := map[string]string{}
	for _, name := range b.strays {
		replace[r.Course.Path(b.folder, name)] = ""
	}
	for _, name := range b.replaced {
		replace[r.Course.Path(name)] = ""
	}
	for name := range files {
		replace[r.Course.Path(name)] = filepath.Join(dir, name)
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
	sourceFile = regexp.MustCompile(`(?m)^(\t?).*?([^/\\\s]+)[/\\]([^/\\\n:]+\.go:\d+)`)
)

func (s suite) compilerSays(out string) string {
	if outOfMemory.MatchString(out) || strings.Contains(out, "signal: ") {
		return "It takes too much time or memory to compile and start."
	}
	// Give paths from the root, where an editor's terminal can follow them.
	out = sourceFile.ReplaceAllStringFunc(buildNoise.ReplaceAllString(out, ""), func(place string) string {
		if m := sourceFile.FindStringSubmatch(place); m[2] == path.Base(s.folder) {
			return m[1] + s.folder + "/" + m[3]
		}
		return place
	})
	out = "It does not compile:\n" + clip(out)
	if len(s.strays) > 0 {
		out += "\nThe whole answer must be in " + catalog.AnswerFile + ". Left out: " + strings.Join(s.strays, ", ")
	}
	return out
}
