package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
)

// A screen is an output stream, and what it can show.
type screen struct {
	io.Writer
	Terminal bool // it is no file or pipe
	Fancy    bool // it takes colours and cursor movement
}

// newScreen returns a screen that is fancy if f is a terminal and NO_COLOR is unset.
func newScreen(f *os.File) screen {
	info, err := f.Stat()
	terminal := err == nil && info.Mode()&os.ModeCharDevice != 0
	// The old Windows console prints escape codes as they are.
	capable := os.Getenv("TERM") != "dumb" && (runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != "")
	return screen{f, terminal, terminal && capable && os.Getenv("NO_COLOR") == ""}
}

// Printf prints. There is nowhere to report a failure to.
func (s screen) Printf(format string, args ...any) { _, _ = fmt.Fprintf(s, format, args...) }

// Good marks text as a success.
func (s screen) Good(text string) string { return s.style("32", text) }

// Bad marks text as a failure.
func (s screen) Bad(text string) string { return s.style("31", text) }

// Bold marks text as a heading.
func (s screen) Bold(text string) string { return s.style("1", text) }

func (s screen) style(code, text string) string {
	if !s.Fancy {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Clear starts a new page.
func (s screen) Clear() {
	if s.Fancy {
		s.Printf("\x1b[H\x1b[2J")
	} else {
		s.Printf("\n%s\n", strings.Repeat("-", 72))
	}
}

// Tally shows done out of total, and on a terminal draws it too.
func (s screen) Tally(done, total int) string {
	figures := fmt.Sprintf("%d/%d", done, total)
	if !s.Terminal {
		return figures
	}
	const width = 30
	filled := done * width / max(total, 1)
	return "[" + strings.Repeat("#", filled) + strings.Repeat(".", width-filled) + "] " + figures
}

// Progress returns a function to call, from any goroutine, as each of total
// jobs ends. A terminal shows one moving bar, and anything else nothing.
func (s screen) Progress(label string, total int) func() {
	if !s.Terminal || total == 0 {
		return func() {}
	}
	var mu sync.Mutex
	done := 0
	s.Printf("%s %s", label, s.Tally(0, total))
	return func() {
		mu.Lock()
		defer mu.Unlock()
		done++
		line := label + " " + s.Tally(done, total)
		if done == total {
			line = strings.Repeat(" ", len(line)) + "\r"
		}
		s.Printf("\r%s", line)
	}
}
