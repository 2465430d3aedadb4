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
	testNoise  = regexp.MustCompile(`(?m)^\s*(=== (RUN|PAUSE|CONT|NAME) .*|--- (PASS|FAIL): .*|PASS|FAIL|\[signal .*|runtime: .*|panic: test timed out.*(\n\t.*)*)\n`)
	stackStart = regexp.MustCompile(`(?m)^(goroutine \d+ .*\]|runtime stack):$`)
	stackFrame = regexp.MustCompile(`(?m)^(\S+)\(.*\)\n\t(.+\.go:\d+)`)
)

// condense keeps what a test said and, of a stack dump, only the calls made
// in dir.
func condense(out, dir string) string {
	var dump string
	if at := stackStart.FindStringIndex(out); at != nil {
		out, dump = out[:at[0]], out[at[0]:]
	}
	out = testNoise.ReplaceAllString(out, "")
	out = strings.ReplaceAll(out, " [recovered, repanicked]", "")
	out = strings.ReplaceAll("\n"+out, "\n    ", "\n") // the testing package's indent
	var frames []string
	for _, m := range stackFrame.FindAllStringSubmatch(dump, -1) {
		place, ours := strings.CutPrefix(m[2], filepath.ToSlash(dir)+"/")
		_, fn, _ := strings.Cut(m[1][strings.LastIndex(m[1], "/")+1:], ".")
		// The compiler gives "for {}" no line, and the dump then says line 1.
		frame := fmt.Sprintf("\nin %s at %s", fn, strings.TrimSuffix(place, ":1"))
		if ours && !strings.HasPrefix(place, "receipt") && len(frames) < maxFrames && !slices.Contains(frames, frame) {
			frames = append(frames, frame)
		}
	}
	return strings.Trim(clip(out)+strings.Join(frames, ""), "\n")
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
