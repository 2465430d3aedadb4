package scenario

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// words is what is left of a line. After the first error, its methods take
// nothing more.
type words struct {
	rest []string
	err  error
}

// parse fills in c from its Text.
func parse(c Command) (Command, error) {
	w := &words{rest: strings.Fields(strings.ReplaceAll(c.Text, ":", " : "))}
	if w.take("in") {
		c.In = w.name()
		if w.take("run") {
			c.Nth = w.count()
		}
		w.need(":", `a colon, as in "in A: cancel B"`)
	}
	switch {
	case w.take("worker"):
		w.need(":", `a colon, as in "worker: add A 10ms"`)
		c.Worker = true
		w.command(&c, Add, Cancel, Refresh, Reset)
	case c.In != "":
		w.command(&c, Add, Cancel, Stall, Refresh, Reset, Drop, Interrupt)
	default:
		w.command(&c, Add, Cancel, Run, Stall, Refresh, Reset, Drop, Interrupt, Use, "in", "worker")
	}
	if len(w.rest) > 0 {
		w.expected("the end of the line")
	}
	if w.err != nil {
		return c, c.Errorf("%v", w.err)
	}
	return c, nil
}

func (w *words) command(c *Command, allowed ...Verb) {
	i := slices.IndexFunc(allowed, func(v Verb) bool { return w.take(string(v)) })
	if i < 0 {
		w.expected("one of " + strings.Trim(strings.ReplaceAll(fmt.Sprint(allowed), " ", ", "), "[]"))
		return
	}
	c.Verb = allowed[i]
	switch c.Verb {
	case Add:
		w.add(c)
	case Cancel, Refresh, Drop:
		c.Name = w.name()
	case Run, Stall:
		c.Time = w.duration(0)
	case Reset:
		c.Name = w.name()
		c.Time = w.duration(time.Microsecond)
		c.FromStart = w.take("from")
		if c.FromStart {
			w.need("start", `"from start"`)
		}
	case Interrupt:
		w.need(":", `a colon, as in "interrupt: add B 10ms"`)
		c.Then = &Command{Line: c.Line, Text: c.Text, Worker: true}
		w.command(c.Then, Add, Cancel)
	case Use:
		if len(w.rest) == 0 || len(w.rest) > 2 {
			w.expected("the names of one or two versions, and no more")
		}
		c.Versions, w.rest = w.rest, nil
	}
}

func (w *words) add(c *Command) {
	c.Name = w.name()
	if w.take("every") {
		c.Every = w.duration(time.Microsecond)
		c.Time = c.Every
	} else {
		c.Time = w.duration(0)
		if w.take("every") {
			c.Every = w.duration(time.Microsecond)
		}
	}
	c.Weak = w.take("weak")
	if len(w.rest) > 0 && c.Every == 0 && !c.Weak {
		w.expected(`"every", or the end of the line`)
	}
}

// next returns the next word without taking it, or "" if there is none.
func (w *words) next() string {
	if w.err != nil || len(w.rest) == 0 {
		return ""
	}
	return w.rest[0]
}

func (w *words) take(keyword string) bool {
	found := strings.EqualFold(w.next(), keyword)
	if found {
		w.rest = w.rest[1:]
	}
	return found
}

func (w *words) need(keyword, what string) {
	if !w.take(keyword) {
		w.expected(what)
	}
}

func (w *words) expected(what string) {
	switch {
	case w.err != nil:
	case len(w.rest) == 0:
		w.err = fmt.Errorf("expected %s, but the line ends", what)
	default:
		w.err = fmt.Errorf("expected %s, but found %.30q", what, w.rest[0])
	}
}

func (w *words) name() string {
	name := w.next()
	unprintable := func(r rune) bool { return !unicode.IsPrint(r) }
	if name == "" || name == ":" || utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, unprintable) {
		w.expected(fmt.Sprintf("a timer's name, of up to %d visible characters", maxName))
		return ""
	}
	// These come after a name, so here they mean that it has been left out.
	word := strings.ToLower(name)
	if _, err := time.ParseDuration(word); err == nil || word == "every" || word == "weak" {
		w.expected("a timer's name, such as A")
		return ""
	}
	w.rest = w.rest[1:]
	return name
}

func (w *words) count() int {
	n, err := strconv.Atoi(w.next())
	if err != nil || n < 1 {
		w.expected("the number of a run, from 1")
		return 0
	}
	w.rest = w.rest[1:]
	return n
}

// duration takes "10ms", or "10 ms".
func (w *words) duration(least time.Duration) time.Duration {
	if w.next() != "" && len(w.rest) > 1 && slices.Contains(units, strings.ToLower(w.rest[1])) {
		w.rest = slices.Replace(w.rest, 0, 2, w.rest[0]+w.rest[1])
	}
	d, err := time.ParseDuration(strings.ToLower(w.next()))
	switch {
	case err != nil:
		w.expected("a time with a unit (us, ms, s, m or h), such as 10ms or 1.5s")
	case d < least || d > maxDuration:
		w.expected(fmt.Sprintf("a time from %v to %.0fh", least, maxDuration.Hours()))
	case d%time.Microsecond != 0:
		w.expected("a whole number of microseconds, which is what the clock counts")
	default:
		w.rest = w.rest[1:]
	}
	return d
}

// The micro sign and the Greek letter mu look alike, and keyboards give either.
var units = []string{"ns", "us", "\u00b5s", "\u03bcs", "ms", "s", "m", "h"}
