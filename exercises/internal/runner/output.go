package runner

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	maxOutput = 1 << 20
	maxLines  = 40
	maxWidth  = 300
	maxFrames = 6
)

// capped collects a process's output, and stops the process at maxOutput.
type capped struct {
	data []byte
	full bool
	stop func()
}

func (c *capped) Write(p []byte) (int, error) {
	room := maxOutput - len(c.data)
	if len(p) > room {
		c.full = true
		c.stop()
	}
	c.data = append(c.data, p[:min(len(p), room)]...)
	return len(p), nil
}

func (c *capped) String() string { return string(c.data) }

var (
	testNoise  = regexp.MustCompile(`(?m)^\s*(=== (STARTED|(RUN|PAUSE|CONT|NAME) .*)|testing.go:\d+: race detected .*|--- (PASS|FAIL): .*|PASS|FAIL|\[signal .*|runtime: .*|panic: test timed out.*(\n\t.*)*)\n`)
	stackStart = regexp.MustCompile(`(?m)^(goroutine \d+ .*\]|runtime stack):$`)
	stackFrame = regexp.MustCompile(`(?m)^ *(\S+)\(.*\)\n\s+(.+\.go:\d+)`)
	raceReport = regexp.MustCompile(`(?s)={18}\nWARNING: DATA RACE\n(.*?)={18}\n`)
	raceAccess = regexp.MustCompile(`(?m)^(.+) at 0x.*\n((?:  .*\n)*)`)
)

// condense keeps what a test said and, of a stack dump or the first data race,
// only the calls made in dir.
func condense(out, dir string) string {
	var places []string
	if report := raceReport.FindStringSubmatch(out); report != nil {
		for _, m := range raceAccess.FindAllStringSubmatch(report[1], 2) {
			calls := frames(m[2], dir)
			places = append(places, strings.Join(append([]string{strings.ToLower(m[1])}, calls[:min(1, len(calls))]...), " "))
		}
		out = raceReport.ReplaceAllString(out, "")
	}
	if at := stackStart.FindStringIndex(out); at != nil {
		places = append(places, frames(out[at[0]:], dir)...)
		out = out[:at[0]]
	}
	out = testNoise.ReplaceAllString(out, "")
	out = strings.ReplaceAll(out, " [recovered, repanicked]", "")
	out = strings.ReplaceAll("\n"+out, "\n    ", "\n") // the testing package's indent
	return strings.Trim(clip(out)+"\n"+clip(strings.Join(places, "\n")), "\n")
}

// frames returns the first few calls in a stack that were made in dir.
func frames(stack, dir string) (calls []string) {
	for _, m := range stackFrame.FindAllStringSubmatch(stack, -1) {
		place, ours := strings.CutPrefix(m[2], filepath.ToSlash(dir)+"/")
		_, fn, _ := strings.Cut(m[1][strings.LastIndex(m[1], "/")+1:], ".")
		// The compiler gives "for {}" no line, and the dump then says line 1.
		call := fmt.Sprintf("in %s at %s", fn, strings.TrimSuffix(place, ":1"))
		if ours && !strings.HasPrefix(place, "receipt") && len(calls) < maxFrames && !slices.Contains(calls, call) {
			calls = append(calls, call)
		}
	}
	return calls
}

// clip makes an answer's output short enough to read and safe to show. It keeps
// both ends: a test's verdict comes after whatever the answer printed.
func clip(out string) string {
	lines := strings.Split(strings.Trim(out, "\n"), "\n")
	if extra := len(lines) - maxLines; extra > 0 {
		lines = slices.Replace(lines, maxLines/2, maxLines/2+extra, fmt.Sprintf("[%d more lines]", extra))
	}
	for i, line := range lines {
		if len(line) > maxWidth {
			line = line[:maxWidth] + "..."
		}
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

// Printable replaces whatever in a line could steer a terminal.
func Printable(line string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' || unicode.IsGraphic(r) {
			return r
		}
		return '?'
	}, line)
}
