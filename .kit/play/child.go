package play

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"example.com/timerlab/.kit/scenario"
	"example.com/timerlab/.kit/trace"
)

// In a workspace the queue is a learner's, and may panic on any goroutine, exit,
// or never return. Only a process can be stopped whatever it does, so the demo
// starts a copy of itself to do the playing, with this variable set.
const childVariable = "TIMERLAB_PLAY_CHILD"

// A true run takes milliseconds and a few megabytes.
const (
	timeLimit   = 3 * time.Second
	memoryLimit = 512 << 20
	stackLimit  = 16 << 20
)

// A report is one message from the child. The last has a Recording or is Refused.
type report struct {
	Doing     string
	Recording *trace.Recording
	Refused   string
}

// child reads a script, or null, from standard input, and plays it.
func (s Step) child() error {
	var script *scenario.Script
	if err := json.NewDecoder(os.Stdin).Decode(&script); err != nil {
		return err
	}
	reports := json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // for what the learner prints
	debug.SetMaxStack(stackLimit)
	go watch()
	rec, err := s.record(script, func(doing string) {
		_ = reports.Encode(report{Doing: doing}) // if this fails, so does the last one
	})
	if err != nil {
		return reports.Encode(report{Refused: err.Error()})
	}
	return reports.Encode(report{Recording: &rec})
}

// watch ends the process at a limit, with the stacks that show where it was.
func watch() {
	why := fmt.Sprintf("still not finished after %v: is there an endless loop, or a wait that nothing ends?", timeLimit)
	var stats runtime.MemStats
	begin := time.Now()
	for time.Since(begin) < timeLimit {
		runtime.ReadMemStats(&stats)
		if stats.HeapAlloc > memoryLimit {
			why = fmt.Sprintf("more than %d MB of memory in use: is there an endless loop?", memoryLimit>>20)
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	stacks := make([]byte, tailSize/2)
	fmt.Fprintf(os.Stderr, "\nstopped: %s\n\n%s", why, stacks[:runtime.Stack(stacks, true)])
	os.Exit(1)
}

// inChild is record, done by a child process. What the queue prints goes to log.
func inChild(ctx context.Context, script *scenario.Script, log io.Writer) (trace.Recording, error) {
	self, err := os.Executable()
	if err != nil {
		return trace.Recording{}, err
	}
	request, err := json.Marshal(script)
	if err != nil {
		return trace.Recording{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, 5*timeLimit) // in case watch is not reached
	defer cancel()
	var printed tail
	cmd := exec.CommandContext(ctx, self)
	cmd.Env = append(os.Environ(), childVariable+"=1")
	cmd.Stdin = bytes.NewReader(request)
	cmd.Stderr = &printed
	out, err := cmd.Output()

	last := report{Doing: "the start"}
	for line := range bytes.Lines(out) {
		_ = json.Unmarshal(line, &last) // what is not a report was printed by an init function
	}
	output, cause := explain(string(printed), last.Recording == nil && last.Refused == "")
	_, _ = io.WriteString(log, output)
	switch {
	case last.Recording != nil:
		return *last.Recording, nil
	case last.Refused != "":
		return trace.Recording{}, errors.New(last.Refused)
	case cause == "":
		cause = fmt.Sprintf("the program ended without a word (%v)", cmd.ProcessState)
		if cmd.ProcessState == nil {
			return trace.Recording{}, err
		}
	}
	return trace.Recording{}, fmt.Errorf("the queue's code failed at %s:\n%s", last.Doing, cause)
}

var (
	lastWords = regexp.MustCompile(`(?m)^(panic|fatal error|stopped): .*`)
	lastLine  = regexp.MustCompile(`.+\n*$`)
	// A frame of a stack dump, if it is in one of a step's packages or the library's.
	frame = regexp.MustCompile(`(?m)^\S*/(\S+)\(.*\)\n\t(?:.*/)?((?:step\d\d-[^/]+|final)(?:/\w+)+/\w+\.go:\d+)`)
)

// explain splits what a child printed into the queue's own output and, if the
// child failed, the cause and the calls that led to it.
func explain(printed string, failed bool) (output, cause string) {
	at := lastWords.FindStringIndex(printed)
	if at == nil {
		at = lastLine.FindStringIndex(printed) // as when a stub names itself and exits
	}
	if !failed || at == nil {
		return printed, ""
	}
	lines := []string{strings.TrimSpace(printed[at[0]:at[1]])}
	for _, m := range frame.FindAllStringSubmatch(printed[at[1]:], 4) {
		lines = append(lines, fmt.Sprintf("  in %s, %s", m[1], m[2]))
	}
	output, _, _ = strings.Cut(printed[:at[0]], "runtime: ") // a fatal error's preamble
	return output, strings.Join(slices.Compact(lines), "\n")
}

const tailSize = 128 << 10

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(b []byte) (int, error) {
	*t = append(*t, b...)
	*t = (*t)[max(len(*t)-tailSize, 0):]
	return len(b), nil
}
