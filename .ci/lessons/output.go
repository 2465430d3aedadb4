package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A result is what a command printed, and how it ended.
type result struct {
	stdout, stderr string
	err            error
}

func (r result) failure(command string) error {
	return fmt.Errorf("%s: %w\n%s%s", command, r.err, r.stdout, r.stderr)
}

const commandTimeout = 2 * time.Minute

// runGo runs the go command in dir.
func runGo(dir string, args []string) result {
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second // A hung demo outlives go run, and holds the pipes.
	err := cmd.Run()
	return result{stdout.String(), stderr.String(), cmp.Or(ctx.Err(), err)}
}

// command runs a go command line, the first time that it is asked to.
func (c *checker) command(words []string) (result, error) {
	if len(words) < 2 || words[0] != "go" {
		return result{}, errors.New("want a go command")
	}
	key := strings.Join(words, " ")
	r, ok := c.outputs[key]
	if !ok {
		_, _ = fmt.Fprintln(c.log, key)
		r = c.run(c.root, words[1:])
		c.outputs[key] = r
	}
	return r, nil
}

// output returns the block that m quotes. If only figures that may vary have
// changed, it is the block that the page already has.
func (c *checker) output(p *page, m marker) ([]string, error) {
	mask, err := m.mask()
	if err != nil {
		return nil, err
	}
	var e *edit
	if m.has("broken") {
		e, err = c.editBefore(p, m)
		if err != nil {
			return nil, err
		}
	}
	lines, err := c.quote(m, e)
	if err != nil {
		return nil, err
	}
	if e != nil {
		// An error is a difference too: the edit may be what makes the command fail.
		if before, err := c.quote(m, e.base); err == nil && slices.Equal(masked(before, mask), masked(lines, mask)) {
			return nil, errors.New("the edit changes nothing in these lines")
		}
	}
	// Keep the page's figures line by line, so that a report of what is stale
	// points at a real change.
	have, want := masked(m.quoted, mask), masked(lines, mask)
	if slices.Equal(have, want) {
		lines = m.quoted
	} else if !c.update {
		for i := 0; i < min(len(have), len(want)) && have[i] == want[i]; i++ {
			lines[i] = m.quoted[i]
		}
	}
	return fenced("text", lines), nil
}

// quote runs m's command, with the edit e if there is one, and returns the lines that m names.
func (c *checker) quote(m marker, e *edit) ([]string, error) {
	r, err := c.runEdited(m.words, e)
	if err != nil {
		return nil, err
	}
	text := r.stdout
	var exit *exec.ExitError
	switch {
	case m.has("fails") && errors.As(r.err, &exit):
		text += r.stderr
	case r.err != nil:
		return nil, r.failure(strings.Join(m.words, " "))
	case m.has("fails"):
		return nil, errors.New("the command should have failed")
	}
	lines, err := m.choose(splitLines(text))
	if err == nil && len(lines) == 0 {
		err = errors.New("the command printed nothing")
	}
	return lines, err
}

// choose narrows a command's output to the section, part and lines that m names.
func (m marker) choose(lines []string) ([]string, error) {
	if m.has("section") {
		i, err := findOne(lines, "== ", m.options["section"])
		if err != nil {
			return nil, err
		}
		lines = upTo(lines[i:], func(line string) bool { return strings.HasPrefix(line, "== ") })
	}
	if m.has("part") {
		i, err := findOne(lines, "-- ", m.options["part"])
		if err != nil {
			return nil, err
		}
		lines = upTo(lines[i:], isBlank)
	}
	if m.has("from") {
		first, last, err := m.findRange(lines)
		if err != nil {
			return nil, err
		}
		if m.has("to") {
			lines = lines[first : last+1]
		} else {
			lines = upTo(lines[first:], isBlank)
		}
	}
	for len(lines) > 0 && isBlank(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && isBlank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines, nil
}

// upTo returns the first line, and those after it until one ends the run.
func upTo(lines []string, ends func(string) bool) []string {
	if n := slices.IndexFunc(lines[1:], ends); n >= 0 {
		return lines[:n+1]
	}
	return lines
}

const (
	figure      = `[-+]?(?:\d+[hm])*\d+(?:[.,]\d+)*(?: ?(?:[nµμum]?s|[kKMG]i?B|B)\b)?`
	testTimings = `\(\d+\.\d+s\)$|\t(?:\d+\.\d+s|\(cached\))$`
)

// mask returns the pattern of all that may differ between two true runs.
func (m marker) mask() (*regexp.Regexp, error) {
	patterns := []string{testTimings, "~" + figure}
	if m.has("mask") {
		patterns = slices.Insert(patterns, 0, m.options["mask"])
	}
	if m.has("varies") {
		patterns = append(patterns, figure)
	}
	return regexp.Compile("(?:" + strings.Join(patterns, ")|(?:") + ")")
}

// masked blanks out what varies. A figure's width moves the columns of a whole
// table, so if there is one, spacing is left out as well.
func masked(lines []string, mask *regexp.Regexp) []string {
	if !slices.ContainsFunc(lines, mask.MatchString) {
		return lines
	}
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = strings.Join(strings.Fields(mask.ReplaceAllString(line, " \x00 ")), " ")
	}
	return out
}
