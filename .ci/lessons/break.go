package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An edit is the change to one line that a break marker asks the reader to make.
type edit struct {
	file  string   // from the root
	lines []string // the whole file, edited
	diff  []string
	base  *edit // the earlier edit that it keeps, if any
}

// editOf works out the edit of a break marker, on today's source.
func (c *checker) editOf(p *page, m marker) (*edit, error) {
	if len(m.words) == 0 || len(m.words) > 2 || !m.has("old") || !m.has("new") {
		return nil, errors.New("want a Go file, perhaps a declaration, old= and new=")
	}
	name, src, err := c.source(p, m.words[0])
	if err != nil {
		return nil, err
	}
	first, end := 0, len(src.lines)
	if len(m.words) == 2 {
		decl, _ := src.find(m.words[1])
		if decl == nil {
			return nil, fmt.Errorf("%s in %s: no such declaration", m.words[1], name)
		}
		first, end = src.line(decl.Pos()), src.line(decl.End())+1
	}
	var base *edit
	if m.has("also") {
		base, err = c.editBefore(p, m)
		if err != nil || base.file != name {
			return nil, errors.Join(err, errors.New("also needs an earlier edit of the same file"))
		}
		src.lines = slices.Clone(base.lines)
	}
	i, err := findOne(src.lines[first:end], "", m.options["old"])
	if err != nil {
		return nil, err
	}
	line := &src.lines[first+i]
	diff := []string{"- " + strings.TrimSpace(*line)}
	*line = strings.Replace(*line, m.options["old"], m.options["new"], 1)
	if !isBlank(*line) {
		diff = append(diff, "+ "+strings.TrimSpace(*line))
	}
	return &edit{name, src.lines, diff, base}, nil
}

// editBefore returns the edit of the last break marker before m.
func (c *checker) editBefore(p *page, m marker) (*edit, error) {
	for _, b := range slices.Backward(p.markers) {
		if b.kind == "break" && b.line < m.line {
			return c.editOf(p, b)
		}
	}
	return nil, errors.New("a break marker must come first")
}

// breakage returns a caption that names the place, and the edit as a diff.
func (c *checker) breakage(p *page, m marker) ([]string, error) {
	e, err := c.editOf(p, m)
	if err != nil {
		return nil, err
	}
	place := fmt.Sprintf("[`%s`](%s)", e.file, m.words[0])
	if len(m.words) == 2 {
		place = "`" + m.words[1] + "`, in " + place
	}
	return append([]string{"In " + place + ":", ""}, fenced("diff", e.diff)...), nil
}

// runEdited runs a go command with the edit e, if there is one. The command reads
// the edited file from an overlay, so the source is untouched.
func (c *checker) runEdited(words []string, e *edit) (r result, err error) {
	if e == nil || len(words) < 2 {
		return c.command(words)
	}
	dir, err := os.MkdirTemp("", "lessons")
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	edited, overlay := filepath.Join(dir, "edited.go"), filepath.Join(dir, "overlay.json")
	spec, err := json.Marshal(map[string]map[string]string{"Replace": {e.file: edited}})
	err = errors.Join(err, os.WriteFile(overlay, spec, 0o644), os.WriteFile(edited, []byte(strings.Join(e.lines, "\n")), 0o644))
	if err != nil {
		return r, err
	}
	return c.command(slices.Insert(slices.Clone(words), 2, "-overlay", overlay))
}
