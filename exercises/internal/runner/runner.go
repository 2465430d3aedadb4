// Package runner compiles an answer against an exercise's tests and runs them.
// The learner's check, verify and grade all use it, so they cannot disagree.
//
// Each test runs in a process of its own, so that a panic or a hang costs that
// test alone, and passes only on showing a receipt (see package receipt).
package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

// Run tests one answer. An error is a fault of the course or the machine,
// never of the answer.
func (r *Runner) Run(ctx context.Context, e *catalog.Exercise, answer []byte, mode Mode) (Result, error) {
	s, err := readSuite(e)
	if err != nil {
		return Result{}, err
	}
	var res Result
	for _, name := range s.tests {
		res.Tests = append(res.Tests, Test{Name: name, Verdict: NotRun})
	}
	if err := screen(r.Course.Module, e.Rel(catalog.AnswerFile), answer); err != nil {
		res.Rejected = clip(err.Error())
		return res, nil
	}
	tmp, err := os.MkdirTemp("", "timerlab-")
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = os.RemoveAll(tmp) }()
	binary := filepath.Join(tmp, "test.exe") // Windows needs the suffix, and the others do not mind
	if res.Rejected, err = r.build(ctx, binary, e, s, answer); err != nil || res.Rejected != "" {
		return res, err
	}
	for i, name := range s.tests {
		t, err := r.test(ctx, binary, name, mode, res.Count(Hung) > 0)
		if err != nil {
			return Result{}, err
		}
		t.Output = condense(t.Output, e.Dir)
		res.Tests[i] = t
		if mode == FirstFault && t.Verdict != Passed || mode == UntilHang && t.Verdict == Hung {
			break
		}
	}
	return res, nil
}

// test runs one test. One that is slow gets a second run with nothing beside
// it, so that another answer's appetite for CPU cannot fail it. Only that run
// has a -test.timeout, which shows where the test is stuck but would keep the
// runtime from reporting a deadlock at once.
func (r *Runner) test(ctx context.Context, binary, name string, mode Mode, hungBefore bool) (Test, error) {
	limit := r.Limit
	if limit == 0 {
		limit = DefaultLimit
	}
	if mode == FirstFault {
		return r.attempt(ctx, r.alone.RLocker(), limit, binary, name)
	}
	if hungBefore { // so it will probably hang again, and should not cost as much
		return r.attempt(ctx, &r.alone, limit/3, binary, name)
	}
	t, err := r.attempt(ctx, r.alone.RLocker(), limit/3, binary, name)
	if err != nil || t.Verdict != Hung {
		return t, err
	}
	return r.attempt(ctx, &r.alone, limit+time.Second, binary, name, "-test.timeout="+limit.String())
}

var outOfMemory = regexp.MustCompile(`(?m)^fatal error: (runtime: )?(out of memory|cannot allocate memory)`)

func (r *Runner) attempt(ctx context.Context, lock sync.Locker, limit time.Duration, binary, name string, flags ...string) (Test, error) {
	lock.Lock()
	defer lock.Unlock()
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd, err := r.jail().Test(limited, binary, append(flags, "-test.v", "-test.run=^"+name+"$")...)
	if err != nil {
		return Test{}, err
	}
	secret := rand.Text()
	out := &capped{stop: cancel}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(secret), out, out
	cmd.WaitDelay = time.Second
	err = cmd.Run()
	for _, f := range cmd.ExtraFiles {
		_ = f.Close()
	}
	if ctx.Err() != nil {
		return Test{}, ctx.Err()
	}
	if cmd.ProcessState == nil && !errors.Is(err, context.DeadlineExceeded) {
		return Test{}, err
	}

	text := out.String()
	t := Test{Name: name, Output: strings.ReplaceAll(text, secret, "")}
	// An answer can print any of these phrases, and only change how it fails.
	switch says := func(s string) bool { return strings.Contains(text, s) }; {
	case out.full:
		t.Verdict, t.Output = Flooded, text[:maxWidth]
	case says("--- SKIP: " + name + " "):
		t.Verdict = Skipped
	case err == nil && says(secret):
		t.Verdict, t.Output = Passed, ""
	case limited.Err() != nil, says("panic: test timed out"):
		t.Verdict = Hung
	case says("all goroutines are asleep"):
		t.Verdict = Deadlocked
	case outOfMemory.MatchString(text):
		t.Verdict = OutOfMemory
	case stackStart.MatchString(text):
		t.Verdict = Panicked
	case says("--- FAIL: " + name + " "):
		t.Verdict = Failed
	default:
		t.Verdict, t.Output = Exited, t.Output+"\n"+cmd.ProcessState.String()
	}
	return t, nil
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
