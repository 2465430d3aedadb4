// Package scenario reads the scripts that the demos play. The language is
// described in ../README.md.
package scenario

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// A scenario is watched one event at a time, so a long one is of no use.
const (
	maxBytes    = 64 << 10
	maxLines    = 100 // those that hold a command
	maxName     = 24
	maxDuration = 1000 * time.Hour
)

// A Verb is the word that a command starts with.
type Verb string

// The verbs.
const (
	Add       Verb = "add"
	Cancel    Verb = "cancel"
	Run       Verb = "run"
	Stall     Verb = "stall"
	Refresh   Verb = "refresh"
	Reset     Verb = "reset"
	Drop      Verb = "drop"
	Interrupt Verb = "interrupt"
	Use       Verb = "use"
)

// A Command is one line.
type Command struct {
	Line int
	Text string // as written, less any comment

	In     string // the timer in whose callback it happens, if any
	Nth    int    // the one run of that callback, or 0 for every run
	Worker bool   // another goroutine does it

	Verb      Verb
	Name      string
	Time      time.Duration
	Every     time.Duration // for Add
	Weak      bool          // for Add
	FromStart bool          // for Reset
	Then      *Command      // for Interrupt
	Versions  []string      // for Use
}

// Errorf returns an error that names c's line.
func (c Command) Errorf(format string, args ...any) error {
	return fmt.Errorf("line %d, %.60q: %s", c.Line, c.Text, fmt.Sprintf(format, args...))
}

// A Script is a whole scenario.
type Script struct {
	Text      string
	Use       Command   // with no Versions if there is no such line
	Commands  []Command // what happens, in order
	Callbacks []Command // the lines that start with "in"
}

var (
	lineEnd = regexp.MustCompile(`\r\n?`)
	comment = regexp.MustCompile(`(^|\s)(#|//).*`)
)

// Read reads a scenario. It stops at the first line that is wrong.
func Read(r io.Reader) (*Script, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, fmt.Errorf("a scenario may be at most %d KB long", maxBytes>>10)
	}
	s := &Script{Text: lineEnd.ReplaceAllString(strings.TrimPrefix(string(data), "\ufeff"), "\n")}
	var all []Command
	for i, line := range strings.Split(s.Text, "\n") {
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return nil, fmt.Errorf("line %d is not UTF-8 text: save the file as UTF-8 "+
				"(PowerShell's > writes UTF-16; use Set-Content -Encoding utf8)", i+1)
		}
		c := Command{Line: i + 1, Text: strings.Join(strings.Fields(comment.ReplaceAllString(line, "")), " ")}
		if c.Text == "" {
			continue
		}
		if len(all) == maxLines {
			return nil, c.Errorf("a scenario may have at most %d commands", maxLines)
		}
		c, err = parse(c)
		if err != nil {
			return nil, err
		}
		all = append(all, c)
		switch {
		case c.Verb == Use && s.Use.Versions != nil:
			return nil, c.Errorf("line %d has already said which versions to use", s.Use.Line)
		case c.Verb == Use:
			s.Use = c
		case c.In != "":
			s.Callbacks = append(s.Callbacks, c)
		default:
			s.Commands = append(s.Commands, c)
		}
	}
	if err := checkNames(all); err != nil {
		return nil, err
	}
	if len(s.Commands) == 0 {
		return nil, errors.New(`nothing happens in this scenario: start with a line such as "add A 10ms"`)
	}
	return s, nil
}

// checkNames refuses a name that no line adds, which is likely to be a slip.
func checkNames(all []Command) error {
	for _, c := range all {
		if c.Then != nil {
			all = append(all, *c.Then)
		}
	}
	for _, c := range all {
		for _, name := range []string{c.In, c.Name} {
			adds := func(a Command) bool { return a.Verb == Add && a.Name == name }
			if name != "" && !slices.ContainsFunc(all, adds) {
				return c.Errorf("no line adds a timer called %q (capitals matter)", name)
			}
		}
	}
	return nil
}
