package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A page is a Markdown file, read just closely enough to tell prose from code.
type page struct {
	name     string   // slash-separated, from the root
	lines    []string // as written
	prose    []string // the same lines, with code blocks and comments blanked
	blocks   []block
	markers  []marker
	problems []problem
}

// A block is a fenced code block.
type block struct {
	line, end int // the opening fence, and the line after the closing one
	lang      string
	body      []string // without the fence's indentation
	marked    string   // the kind of the marker that vouches for it
}

func (p *page) errorf(line int, format string, args ...any) {
	p.problems = append(p.problems, problem{p.name, line, fmt.Sprintf(format, args...)})
}

var (
	fenceRE   = regexp.MustCompile("^([ \t>]*)(?:(```+)([^`]*)|(~~~+)(.*))$")
	captionRE = regexp.MustCompile("^\\s*(?:From|In|In `[^`]+`, in) \\[`[^`]+`\\]\\([^)]+\\):$")
	// A code span comes first, so that a comment quoted in one is not a comment.
	spanOrCommentRE = regexp.MustCompile("(?s)``[^\n]+?``|`[^`\n]+`|<!--.*?-->")
)

func parsePage(name, text string) *page {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	p := &page{name: name, lines: strings.Split(text, "\n")}
	outside := slices.Clone(p.lines)
	for i := 0; i < len(p.lines); i++ {
		if b, ok := p.parseBlock(i); ok {
			p.blocks = append(p.blocks, b)
			clear(outside[i:b.end])
			i = b.end - 1
		} else if m, ok, err := parseMarker(p.lines[i]); err != nil {
			p.errorf(i, "%v", err)
		} else if ok {
			m.line, m.end = i, i+1
			p.markers = append(p.markers, m)
		}
	}
	for i := range p.markers {
		p.claim(&p.markers[i])
	}
	p.prose = strings.Split(spanOrCommentRE.ReplaceAllStringFunc(strings.Join(outside, "\n"), func(s string) string {
		if s[0] == '`' {
			return s
		}
		return strings.Repeat("\n", strings.Count(s, "\n"))
	}), "\n")
	return p
}

// parseBlock reads the code block that opens at line i, if one does.
func (p *page) parseBlock(i int) (block, bool) {
	m := fenceRE.FindStringSubmatch(p.lines[i])
	if m == nil {
		return block{}, false
	}
	margin, fence := m[1], m[2]+m[4]
	b := block{line: i, end: len(p.lines)}
	b.lang, _, _ = strings.Cut(strings.ToLower(strings.TrimSpace(m[3]+m[5])), " ")
	for j := i + 1; j < len(p.lines); j++ {
		line := strings.TrimPrefix(p.lines[j], margin)
		if s := strings.TrimSpace(line); strings.HasPrefix(s, fence) && strings.Trim(s, fence[:1]) == "" {
			b.end = j + 1
			return b, true
		}
		b.body = append(b.body, line)
	}
	p.errorf(i, "this code block is never closed")
	return b, true
}

// claim finds what follows a marker and belongs to it.
func (p *page) claim(m *marker) {
	i := p.skipBlank(m.line + 1)
	switch m.kind {
	case "code", "break":
		lang := "go"
		if m.kind == "break" {
			lang = "diff"
		}
		if i < len(p.lines) && captionRE.MatchString(p.lines[i]) {
			m.end = i + 1
			i = p.skipBlank(i + 1)
		}
		if b := p.mark(i, lang, m.kind); b != nil {
			m.end = b.end
		}
	case "output":
		if b := p.mark(i, "text", m.kind); b != nil {
			m.end = b.end
			m.quoted = b.body
		}
	case "sketch":
		if p.mark(i, "go", m.kind) == nil {
			p.errorf(m.line, "sketch: a go block must follow")
		}
	case "scenario":
		if b := p.mark(i, "text", m.kind); b != nil {
			m.quoted = b.body
		} else {
			p.errorf(m.line, "scenario: a text block must follow")
		}
	case "diagram":
		if p.mark(i, "text", m.kind) == nil {
			p.errorf(m.line, "diagram: a text block must follow")
		}
	case "exercises":
		for i < len(p.lines) && strings.HasPrefix(strings.TrimSpace(p.lines[i]), "- [") {
			i++
		}
		i = p.skipBlank(i)
		if i < len(p.lines) && strings.TrimSpace(p.lines[i]) == exercisesEnd {
			m.end = i + 1
		}
	}
}

// mark returns the block in lang that opens at line i, marked, or nil.
func (p *page) mark(i int, lang, kind string) *block {
	for j := range p.blocks {
		if b := &p.blocks[j]; b.line == i && b.lang == lang {
			b.marked = kind
			return b
		}
	}
	return nil
}

func (p *page) skipBlank(i int) int {
	for i < len(p.lines) && isBlank(p.lines[i]) {
		i++
	}
	return i
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// fenced wraps body in a fence longer than any run of backquotes in it.
func fenced(lang string, body []string) []string {
	fence := "```"
	for strings.Contains(strings.Join(body, "\n"), fence) {
		fence += "`"
	}
	return slices.Concat([]string{fence + lang}, body, []string{fence})
}

func indent(lines []string, margin string) []string {
	out := slices.Clone(lines)
	for i, line := range out {
		if line != "" {
			out[i] = margin + line
		}
	}
	return out
}
