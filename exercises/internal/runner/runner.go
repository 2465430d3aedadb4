// Package runner compiles an answer against an exercise's or a lab's tests and runs them.
// The learner's check, verify and grade all use it, so they cannot disagree.
//
// Each test runs in a process of its own, so that a panic or a hang costs that
// test alone, and passes only on showing a receipt (see package receipt).
package runner

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
)

// DefaultLimit is how long a test may run before it counts as hung.
const DefaultLimit = 3 * time.Second

// A Jail makes the commands that compile and run an answer.
type Jail interface {
	Build(ctx context.Context, argv ...string) *exec.Cmd
	Test(ctx context.Context, binary string, args ...string) (*exec.Cmd, error)
}

// A Runner runs answers, from any number of goroutines.
type Runner struct {
	Course *catalog.Course
	Jail   Jail          // nil runs answers as the user
	Limit  time.Duration // zero means DefaultLimit

	// alone is read-locked by every build and test, and locked by a test that
	// is getting its second chance.
	alone sync.RWMutex

	askOnce sync.Once
	goTmp   string // the go command's GOTMPDIR
}

// A Mode says how much of a failing answer is worth running.
type Mode int

const (
	// FirstFault stops at the first test that does not pass.
	FirstFault Mode = iota
	// UntilHang runs every test, but stops at a hang and finds where it is.
	UntilHang
	// Everything runs every test.
	Everything
)

// Run tests one answer against the exercise as it stands, for its author or a
// grader. An error is a fault of the course or the machine, never of the answer.
func (r *Runner) Run(ctx context.Context, e *catalog.Exercise, answer []byte, mode Mode) (Result, error) {
	s, err := wholeSuite(e)
	if err != nil {
		return Result{}, err
	}
	return r.run(ctx, s, answerTo(e, answer), mode)
}

// Check is Run for a learner, and foretells what the grader's Run will say. It
// goes by the files as they were issued, and does without the race detector
// where there is none.
func (r *Runner) Check(ctx context.Context, e *catalog.Exercise, answer []byte, mode Mode) (Result, error) {
	files, err := e.AsIssued()
	if err != nil {
		return Result{}, err
	}
	var notes []string
	for _, name := range files.Restored {
		notes = append(notes, name+" has been changed. Grading uses the original, and so did this run.")
	}
	for _, name := range files.Changed {
		cure := "unpack the handout again, which keeps your answers"
		if e.HasKey() {
			cure = "undo the change or, if you are the exercise's author, accept it with: go run ./exercises verify " + e.ID()
		}
		notes = append(notes, name+" has been changed, and grading uses the original: "+cure)
	}
	s, err := readSuite(e, files)
	var res Result
	if err == nil {
		res, err = r.run(ctx, s, answerTo(e, answer), mode)
	}
	if errors.Is(err, errNoDetector) {
		notes = append(notes, "Grading also looks for data races, and this run could not: "+errNoDetector.Error()+".")
		for i := range s.tests {
			s.tests[i].race = false
		}
		res, err = r.run(ctx, s, answerTo(e, answer), mode)
	}
	if err != nil {
		for _, note := range notes { // one may well be the cause
			err = fmt.Errorf("%w\n%s", err, note)
		}
		return Result{}, err
	}
	if len(s.strays) > 0 && res.Rejected == "" {
		notes = append(notes, "Left out, as in grading: "+strings.Join(s.strays, ", "))
	}
	res.Notes = notes
	res.Unjudged = files.Changed != nil
	return res, nil
}

func (r *Runner) run(ctx context.Context, s suite, answer catalog.Tree, mode Mode) (Result, error) {
	reject := func(why string) Result { return Result{Rejected: why, Tests: slices.Clone(s.tests)} }
	for _, name := range slices.Sorted(maps.Keys(answer.In(s.folder))) {
		if err := screen(r.Course.Module, s.pkg, name, answer[name]); err != nil {
			return reject(clip(err.Error())), nil
		}
	}
	tmp, err := r.tempDir(ctx)
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = os.RemoveAll(tmp) }()
	data, err := catalog.Gather(r.Course.Path(s.folder), catalog.DataDir)
	if err == nil {
		err = data.Write(tmp)
	}
	if err != nil {
		return Result{}, err
	}
	res := Result{Tests: slices.Clone(s.tests)}
	built := map[bool]bool{}
	for i, t := range s.tests {
		b := program{s, tmp, t.race}
		if !built[b.race] {
			if why, err := r.build(ctx, b, answer); err != nil || why != "" {
				return reject(why), err
			}
			built[b.race] = true
		}
		t, err = r.test(ctx, b, t, mode, res.Count(Hung) > 0)
		if err != nil {
			return Result{}, err
		}
		t.Output = condense(t.Output, r.Course.Path(s.folder))
		res.Tests[i] = t
		if mode == FirstFault && t.Verdict != Passed || mode == UntilHang && t.Verdict == Hung {
			break
		}
	}
	return res, nil
}

// tempDir makes a folder where the go command would. Programs may not be
// allowed to start in the system's own.
func (r *Runner) tempDir(ctx context.Context) (string, error) {
	r.askOnce.Do(func() {
		setting, _ := exec.CommandContext(ctx, "go", "env", "GOTMPDIR").Output() // the build will fail too, and say why
		r.goTmp = strings.TrimSpace(string(setting))
	})
	dir, err := os.MkdirTemp(r.goTmp, "timerlab-")
	if err != nil {
		return "", err
	}
	return filepath.Abs(dir)
}

// test runs one test. One that is slow gets a second run with nothing beside
// it, so that another answer's appetite for CPU cannot fail it. Only that run
// has a -test.timeout, which shows where the test is stuck but would keep the
// runtime from reporting a deadlock at once.
func (r *Runner) test(ctx context.Context, b program, t Test, mode Mode, hungBefore bool) (Test, error) {
	limit := r.Limit
	if limit == 0 {
		limit = DefaultLimit
	}
	if mode == FirstFault {
		return r.attempt(ctx, r.alone.RLocker(), limit, b, t)
	}
	if hungBefore { // so it will probably hang again, and should not cost as much
		return r.attempt(ctx, &r.alone, limit/3, b, t)
	}
	t, err := r.attempt(ctx, r.alone.RLocker(), limit/3, b, t)
	if err != nil || t.Verdict != Hung {
		return t, err
	}
	return r.attempt(ctx, &r.alone, limit+time.Second, b, t, "-test.timeout="+limit.String())
}

var (
	outOfMemory = regexp.MustCompile(`(?m)^fatal error: (runtime: )?(out of memory|cannot allocate memory)`)
	notWritten  = regexp.MustCompile(`(?m)\.go:\d+: write \S+ next$`) // as a lab's stub says
)

// only returns the pattern for one test, or one subtest.
func only(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

func (r *Runner) attempt(ctx context.Context, lock sync.Locker, limit time.Duration, b program, t Test, flags ...string) (Test, error) {
	lock.Lock()
	defer lock.Unlock()
	secret := rand.Text()
	name := t.Name
	out, err := r.start(ctx, b, limit, secret, append(flags, "-test.v", "-test.run="+only(name))...)
	if out == nil {
		return Test{}, err
	}
	text := out.String()
	t.Output = strings.ReplaceAll(text, secret, "")
	// An answer can print any of these phrases, and only change how it fails.
	switch says := func(s string) bool { return strings.Contains(text, s) }; {
	case out.full:
		t.Verdict, t.Output = Flooded, text[:maxWidth]
	case says("--- SKIP: " + name + " "):
		t.Verdict = Skipped
	case err == nil && says(secret) && says("--- PASS: "+name+" "):
		t.Verdict, t.Output = Passed, ""
		t.subtests = subtestsIn(text)
	case errors.Is(err, context.DeadlineExceeded), says("panic: test timed out"):
		t.Verdict = Hung
	case !says("=== STARTED\n"): // though it did when it was built
		return Test{}, fmt.Errorf("%s of %s could not be started: %w\n%s", name, b.name, err, Indent(clip(text)))
	case says("WARNING: DATA RACE"):
		t.Verdict = Raced
	case says("all goroutines are asleep"):
		t.Verdict = Deadlocked
	case outOfMemory.MatchString(text):
		t.Verdict = OutOfMemory
	case notWritten.MatchString(text):
		t.Verdict = Unwritten
	case stackStart.MatchString(text):
		t.Verdict = Panicked
	case says("--- FAIL: " + name + " "):
		t.Verdict = Failed
	default:
		t.Verdict, t.Output = Exited, t.Output+"\n"+cmp.Or(err, errors.New("exit status 0")).Error()
	}
	return t, nil
}

// start runs b, and returns its output and how it ended. There is no output if
// it could not be run.
func (r *Runner) start(ctx context.Context, b program, limit time.Duration, secret string, flags ...string) (*capped, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd, err := r.jail().Test(limited, b.file(), flags...)
	if err != nil {
		return nil, err
	}
	// The user's GODEBUG, GORACE and the like must not sway a verdict.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "GO") })
	cmd.Env = append(cmd.Env, "GORACE=atexit_sleep_ms=0")
	out := &capped{stop: cancel}
	cmd.Stdin = strings.NewReader(secret)
	cmd.Stdout = out
	cmd.Stderr = out
	cmd.WaitDelay = time.Second
	err = cmd.Run()
	for _, f := range cmd.ExtraFiles {
		_ = f.Close()
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && limited.Err() != nil:
		return out, errors.Join(err, limited.Err())
	case cmd.ProcessState == nil:
		return nil, err
	}
	return out, err
}

func (r *Runner) jail() Jail {
	if r.Jail == nil {
		return noJail{}
	}
	return r.Jail
}

type noJail struct{}

func (noJail) Build(ctx context.Context, argv ...string) *exec.Cmd {
	return exec.CommandContext(ctx, argv[0], argv[1:]...)
}

func (noJail) Test(ctx context.Context, binary string, args ...string) (*exec.Cmd, error) {
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir = filepath.Dir(binary)
	return cmd, nil
}
