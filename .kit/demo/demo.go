// Package demo prints the steps' demos. It is plumbing: no lesson depends on
// your reading it.
package demo

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

// ErrNeedsLinux is what a part returns on a system with no timerfd or epoll.
var ErrNeedsLinux = errors.New("this part needs Linux: use WSL 2 on Windows, or Docker or a virtual machine on macOS")

// A Part is one experiment.
type Part func(*Printer) error

// NeedsLinux stands in for a part that cannot run here.
func NeedsLinux(title string) Part {
	return func(p *Printer) error {
		p.Title(title)
		return ErrNeedsLinux
	}
}

// Show is a part that only prints s.
func Show(s fmt.Stringer) Part {
	return func(p *Printer) error {
		p.print(s.String())
		return nil
	}
}

// Run runs the parts in order, with a blank line after each, and stops at the
// first error. ErrNeedsLinux is only printed.
func Run(w io.Writer, parts ...Part) error {
	p := &Printer{w: w}
	for _, part := range parts {
		if err := part(p); errors.Is(err, ErrNeedsLinux) {
			p.Linef("(%v)", ErrNeedsLinux)
		} else if err != nil {
			return err
		}
		p.Linef("")
	}
	return p.err
}

// Main is the main function of a demo that has no flags.
func Main(parts ...Part) {
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "This demo takes no arguments. Steps 04 to 12 take -play, -serve and -html.")
	}
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := Run(os.Stdout, parts...); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// LinuxOnly is the main function, elsewhere, of a demo that needs Linux from
// start to end. If it was given an argument, it fails.
func LinuxOnly() {
	fmt.Printf("(%v)\n", ErrNeedsLinux)
	if len(os.Args) > 1 {
		os.Exit(1)
	}
}

// A Printer writes lines, and keeps the first error for Run to return.
type Printer struct {
	w   io.Writer
	err error
}

// Title prints a part's heading.
func (p *Printer) Title(title string) { p.Linef("== %s ==", title) }

// Linef prints one line.
func (p *Printer) Linef(format string, args ...any) { p.print(fmt.Sprintf(format, args...) + "\n") }

func (p *Printer) print(s string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.w, s)
	}
}
