package main

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var (
	// An inline link, a reference's definition, or an HTML attribute.
	linkRE      = regexp.MustCompile(`\]\(\s*(?:<([^>]*)>|([^)\s]+))[^)]*\)|^\s*\[[^\]^]+\]:\s+(\S+)|\b(?:href|src|srcset)="([^"]*)"`)
	spanRE      = regexp.MustCompile("(?s)``.+?``|`[^`]+`")
	headingRE   = regexp.MustCompile(`^(#{1,6}) +(.*?)[ #]*$`)
	htmlIDRE    = regexp.MustCompile(`<[a-z][^>]*\b(?:id|name)="([^"]+)"`)
	targetRE    = regexp.MustCompile(`\]\([^)]*\)`)
	lineRangeRE = regexp.MustCompile(`^L(?:\d+-L)?(\d+)$`)
)

// checkLinks reports each relative link that leads nowhere.
func (c *checker) checkLinks(p *page) {
	for i, line := range p.prose {
		for _, m := range linkRE.FindAllStringSubmatch(spanRE.ReplaceAllString(line, "code"), -1) {
			target := strings.Join(m[1:], "")
			if err := c.follow(p, target); err != nil {
				p.errorf(i, "link to %s: %v", target, err)
			}
		}
	}
}

func (c *checker) follow(p *page, target string) error {
	u, err := url.Parse(target)
	if err != nil || u.Scheme != "" || u.Host != "" {
		return err
	}
	name := p.name
	if u.Path != "" {
		name, err = p.resolve(u.Path)
		if err != nil {
			return err
		}
	}
	info, err := os.Stat(c.file(name))
	if err != nil {
		return fmt.Errorf("there is no %s", name)
	}
	if info.IsDir() {
		if u.Fragment == "" {
			return nil
		}
		name = path.Join(name, "README.md") // GitHub shows it under the listing.
	}
	data, err := os.ReadFile(c.file(name))
	if err != nil {
		return err
	}
	text := string(data)
	switch {
	case path.Ext(name) == ".svg" && strings.Contains(text, generatedSign) && !p.vouchesFor(name):
		return errors.New("a generated picture needs an svg marker in this page")
	case u.Fragment == "":
		return nil
	case path.Ext(name) == ".md":
		if !slices.Contains(parsePage(name, text).anchors(), u.Fragment) {
			return fmt.Errorf("%s has no such heading", name)
		}
		return nil
	}
	if m := lineRangeRE.FindStringSubmatch(u.Fragment); m != nil {
		if n, err := strconv.Atoi(m[1]); err == nil && n >= 1 && n <= len(splitLines(text)) {
			return nil
		}
	}
	return fmt.Errorf("%s has no such line", name)
}

// anchors returns the fragments that GitHub gives the page.
func (p *page) anchors() []string {
	var anchors []string
	seen := map[string]int{}
	for _, line := range p.prose {
		if m := headingRE.FindStringSubmatch(line); m != nil {
			anchor := slug(m[2])
			seen[anchor]++
			if seen[anchor] > 1 {
				anchor += "-" + strconv.Itoa(seen[anchor]-1)
			}
			anchors = append(anchors, anchor)
		}
		for _, m := range htmlIDRE.FindAllStringSubmatch(line, -1) {
			anchors = append(anchors, m[1])
		}
	}
	return anchors
}

func slug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, targetRE.ReplaceAllString(heading, ""))
}
