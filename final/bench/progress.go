//go:build linux

package main

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// progress keeps one line up to date on a terminal. Elsewhere it prints a line
// for each tenth of the run.
type progress struct {
	done, total int
	start       time.Time
	terminal    bool
}

func newProgress(total int) *progress {
	_, err := unix.IoctlGetTermios(int(os.Stderr.Fd()), unix.TCGETS)
	return &progress{total: total, start: time.Now(), terminal: err == nil}
}

func (p *progress) next(cell string) {
	line := fmt.Sprintf("%d/%d, %v so far: %.50s", p.done+1, p.total, time.Since(p.start).Round(time.Second), cell)
	if p.terminal {
		fmt.Fprint(os.Stderr, "\r\x1b[K", line)
	} else if p.done%(p.total/10+1) == 0 {
		fmt.Fprintln(os.Stderr, line)
	}
	p.done++
}

func (p *progress) end() {
	if p.terminal {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
