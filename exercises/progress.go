package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/runner"
)

// The answers are the only record of progress. To save running every test each
// time, a run leaves a marker named after a hash of all that it depended on.
// runAnswer never trusts one, and deleting them all loses nothing.

// A State is how far an exercise has got.
type State string

// The states, as the learner's list shows them.
const (
	ToDo       State = "to do"
	Started    State = "started"
	Done       State = "done"
	NeedsLinux State = "-"
)

// A marker holds the State that its answer was found to be in.
const markers = catalog.Practice + "/.passed/v2"

// runAnswer runs the learner's answer.
func runAnswer(ctx context.Context, r *runner.Runner, e *catalog.Exercise, mode runner.Mode) (runner.Result, error) {
	answer, err := e.Read(catalog.AnswerFile)
	if errors.Is(err, fs.ErrNotExist) {
		return runner.Result{Rejected: fmt.Sprintf("%s is missing. For a new one: go run ./exercises reset %s", e.Rel(catalog.AnswerFile), e.ID())}, nil
	} else if err != nil {
		return runner.Result{}, err
	}
	file, err := marker(r.Course, e.Name, catalog.Tree{e.Rel(catalog.AnswerFile): answer})
	if err != nil {
		return runner.Result{}, err
	}
	res, err := r.Check(ctx, e, answer, mode)
	if err == nil && !res.Unjudged {
		remember(file, res)
	}
	return res, err
}

// remember writes a marker. Those only save time, so a read-only course can do without.
func remember(marker string, res runner.Result) {
	_ = os.MkdirAll(filepath.Dir(marker), 0o777)
	_ = os.WriteFile(marker, []byte(stateAfter(res)), 0o666)
}

func recall(marker string) (State, bool) {
	known, _ := os.ReadFile(marker) // there may be none
	return State(known), State(known) == Done || State(known) == Started
}

func stateAfter(res runner.Result) State {
	if res.Solved() {
		return Done
	}
	return Started
}

// states returns the state of each exercise. It runs only the answers that have
// been edited since they last ran, so one left hanging does not slow the rest.
func states(ctx context.Context, r *runner.Runner, exercises []*catalog.Exercise) ([]State, error) {
	return runner.Parallel(ctx, exercises, func(ctx context.Context, e *catalog.Exercise) (State, error) {
		if !e.Runnable() {
			return NeedsLinux, nil
		}
		answer, err := edited(e)
		if answer == nil {
			return ToDo, err
		}
		file, err := marker(r.Course, e.Name, catalog.Tree{e.Rel(catalog.AnswerFile): answer})
		if err != nil {
			return "", err
		}
		if known, ok := recall(file); ok {
			return known, nil
		}
		res, _ := runAnswer(ctx, r, e, runner.FirstFault) // check shows why it cannot be tested
		return stateAfter(res), ctx.Err()
	})
}

// edited returns the learner's answer, or nil if there is none or it is still
// the starter.
func edited(e *catalog.Exercise) ([]byte, error) {
	answer, err := e.Read(catalog.AnswerFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if untouched, err := e.Untouched(answer); untouched || err != nil {
		return nil, err
	}
	return answer, nil
}

// marker names the file that says how this answer did, with these tests and
// the course's code as it is now.
func marker(c *catalog.Course, task string, answer catalog.Tree) (string, error) {
	folder := catalog.Practice + "/" + task // a lab has none
	inputs, err := catalog.Gather(c.Root, append(c.Steps(), ".kit", "final", "exercises/internal", catalog.Practice+"/internal", folder)...)
	if err != nil {
		return "", err
	}
	maps.Copy(inputs, answer) // the file may have changed since it was read
	sum := sha256.New()
	sum.Write([]byte(runtime.Version() + runtime.GOOS + runtime.GOARCH))
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		if path.Ext(name) == ".go" || strings.HasPrefix(name, folder+"/") {
			sum.Write([]byte(name + "\x00"))
			sum.Write(inputs[name])
		}
	}
	return c.Path(markers, fmt.Sprintf("%s-%x", catalog.ID(task), sum.Sum(nil)[:12])), nil
}
