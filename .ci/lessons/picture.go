package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// generatedSign is in every picture that the demos draw.
const generatedSign = "<!-- Drawn from a recording"

// A pictureSet is what one demo drew.
type pictureSet struct {
	files map[string][]byte // by base name
	err   error
}

// picture compares the file that m names with what the demo draws today.
func (c *checker) picture(p *page, m marker) error {
	if len(m.words) == 0 || path.Ext(m.words[len(m.words)-1]) != ".svg" {
		return errors.New("want a go command, and then a .svg file")
	}
	command, rel := m.words[:len(m.words)-1], m.words[len(m.words)-1]
	name, err := p.resolve(rel)
	if err != nil {
		return err
	}
	key := strings.Join(command, " ")
	set, ok := c.pictures[key]
	if !ok {
		set.files, set.err = c.draw(command)
		c.pictures[key] = set
	}
	if set.err != nil {
		return set.err
	}
	want, ok := set.files[path.Base(name)]
	if !ok {
		return fmt.Errorf("%s draws no %s, only %v", key, path.Base(name), slices.Sorted(maps.Keys(set.files)))
	}
	if have, err := os.ReadFile(c.file(name)); err == nil && bytes.Equal(have, want) {
		return nil
	}
	if !c.update {
		return fmt.Errorf("%s is stale; %s", rel, updateHint(p))
	}
	if err := os.MkdirAll(c.file(path.Dir(name)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(c.file(name), want, 0o644)
}

// draw runs a demo with -svg, and returns the files that it wrote.
func (c *checker) draw(command []string) (files map[string][]byte, err error) {
	dir, err := os.MkdirTemp("", "lessons")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	r, err := c.command(slices.Concat(command, []string{"-svg", dir}))
	if err != nil {
		return nil, err
	}
	if r.err != nil {
		return nil, r.failure(strings.Join(command, " ") + " -svg")
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	files = map[string][]byte{}
	for _, e := range entries {
		files[e.Name()], err = os.ReadFile(filepath.Join(dir, e.Name()))
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// vouchesFor reports whether p has an svg marker for the named file.
func (p *page) vouchesFor(name string) bool {
	return slices.ContainsFunc(p.markers, func(m marker) bool {
		if m.kind != "svg" || len(m.words) == 0 {
			return false
		}
		marked, err := p.resolve(m.words[len(m.words)-1])
		return err == nil && marked == name
	})
}
