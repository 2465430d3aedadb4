package main

import (
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A checker checks pages, and with update set mends them.
type checker struct {
	root   string
	update bool
	run    func(dir string, args []string) result
	log    io.Writer

	outputs  map[string]result     // by command line
	pictures map[string]pictureSet // by command line
}

func newChecker(root string) *checker {
	return &checker{
		root: root, run: runGo, log: io.Discard,
		outputs: map[string]result{}, pictures: map[string]pictureSet{},
	}
}

// A problem is something wrong with a page.
type problem struct {
	page string
	line int // from 0
	text string
}

func (p problem) String() string { return fmt.Sprintf("%s:%d: %s", p.page, p.line+1, p.text) }

// file turns a slash-separated path from the root into a path to open.
func (c *checker) file(name string) string { return filepath.Join(c.root, filepath.FromSlash(name)) }

func (c *checker) read(name string) (*page, error) {
	text, err := os.ReadFile(c.file(name))
	if err != nil {
		return nil, err
	}
	return parsePage(name, string(text)), nil
}

// check returns all that is wrong with the named page, after any update.
func (c *checker) check(name string) []problem {
	p, err := c.read(name)
	if err != nil {
		return []problem{{name, 0, err.Error()}}
	}
	if len(p.problems) > 0 {
		return p.problems // Rewriting a page that we misread could lose prose.
	}
	if text := c.regenerate(p); c.update && text != strings.Join(p.lines, "\n") {
		if err := os.WriteFile(c.file(name), []byte(text), 0o644); err != nil {
			return []problem{{name, 0, err.Error()}}
		}
		p = parsePage(name, text) // The lines have moved, so look again.
		c.regenerate(p)
	}
	checkBlocks(p)
	checkCommands(p)
	c.checkLinks(p)
	if stepOf(name) != "" {
		c.checkShape(p)
	}
	slices.SortStableFunc(p.problems, func(a, b problem) int { return a.line - b.line })
	return p.problems
}

// regenerate reports the markers that are stale or wrong, and returns the page
// as it should be.
func (c *checker) regenerate(p *page) string {
	var out []string
	next := 0
	for _, m := range p.markers {
		want, err := c.generate(p, m)
		if err != nil {
			p.errorf(m.line, "%s: %v", m.kind, err)
			continue
		}
		have := p.lines[m.line+1 : m.end]
		want = indent(want, m.indent)
		if !slices.Equal(have, want) {
			p.errorf(m.line, "%s is stale; %s\n%s", m.kind, updateHint(p), firstDifference(have, want))
			out = slices.Concat(out, p.lines[next:m.line+1], want)
			next = m.end
		}
	}
	return strings.Join(append(out, p.lines[next:]...), "\n")
}

// generate returns the lines that belong after a marker.
func (c *checker) generate(p *page, m marker) ([]string, error) {
	switch m.kind {
	case "code":
		return c.excerpt(p, m)
	case "output":
		return c.output(p, m)
	case "break":
		return c.breakage(p, m)
	case "svg":
		return nil, c.picture(p, m)
	case "scenario":
		return nil, c.scenario(m)
	case "exercises":
		return c.exerciseList(p, m)
	}
	return nil, nil
}

func updateHint(p *page) string { return "run: go run ./.ci/lessons -update " + p.name }

func firstDifference(have, want []string) string {
	i := 0
	for i < len(have) && i < len(want) && have[i] == want[i] {
		i++
	}
	at := func(lines []string) string {
		if i == len(lines) {
			return "(nothing)"
		}
		return lines[i]
	}
	return "\tthe page has: " + at(have) + "\n\tit should be: " + at(want)
}

// resolve turns a path written in a page into a path from the root.
func (p *page) resolve(rel string) (string, error) {
	name := path.Join(path.Dir(p.name), rel)
	if path.IsAbs(rel) {
		name = path.Join(".", rel)
	}
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%s is outside the repository", rel)
	}
	return name, nil
}
