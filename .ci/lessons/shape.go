package main

import (
	"regexp"
	"slices"
	"strings"
)

var lessonRE = regexp.MustCompile(`^(?:step|final/lessons/)(\d\d)-[^/]+/README\.md$`)

// stepOf returns the step number, such as "06", if the page is a lesson.
func stepOf(name string) string {
	if m := lessonRE.FindStringSubmatch(name); m != nil {
		return m[1]
	}
	return ""
}

// readingLesson is about the finished library, and has nothing to type in or to
// break. So it has sections of its own.
const readingLesson = "13"

// sections is the shape of a lesson: each heading, and what must stand under it.
var sections = []struct {
	titles []string
	needs  string
	has    *regexp.Regexp
}{
	{[]string{"The problem"}, `a prediction ("**Predict.**")`, regexp.MustCompile(`\*\*Predict`)},
	{[]string{"The run"}, "quoted output, folded in <details>", regexp.MustCompile(`(?s)<details>.*<!--\s*output:`)},
	{[]string{"The idea"}, "some text", regexp.MustCompile(`\w`)},
	{[]string{"The code"}, "an excerpt", regexp.MustCompile(`<!--\s*code:`)},
	{[]string{"The tests"}, "a break marker, and then its broken output, folded", regexp.MustCompile(`(?s)<!--\s*break:.*<details>.*<!--\s*output:[^\n]* broken\b`)},
	{[]string{"In muduo", "In sylar", "In muduo and sylar"}, "some text", regexp.MustCompile(`\w`)},
	{[]string{"Who else does it this way"}, "some text", regexp.MustCompile(`\w`)},
	{[]string{"Questions"}, "answers folded in <details>", regexp.MustCompile(`<details>`)},
	{[]string{"Exercises"}, "<!-- exercises -->", regexp.MustCompile(`<!--\s*exercises\s*-->`)},
	{[]string{"The next limit"}, "some text", regexp.MustCompile(`\w`)},
}

var imageRE = regexp.MustCompile(`!\[[^\]]+\]\([^)]+\)|<img\s[^>]*alt="[^"]`)

// checkShape reports where a lesson departs from the shape that all share.
func (c *checker) checkShape(p *page) {
	if !strings.HasPrefix(p.prose[0], "# ") {
		p.errorf(0, `a lesson starts with a "# " title`)
	}
	text := strings.Join(p.lines, "\n")
	if stepOf(p.name) == readingLesson {
		if strings.Contains(text, "**Predict") {
			c.checkBlind(p)
		}
		return
	}
	if opening, _, _ := strings.Cut(text, "\n## "); !strings.Contains(opening, ".go)") {
		p.errorf(0, "a lesson opens with a link to the Go file to read")
	}
	if start := "go run ./exercises start step" + stepOf(p.name); !strings.Contains(text, start) {
		p.errorf(0, "a lesson says how to type it in: %s DIR", start)
	}
	checkSections(p)
	c.checkBlind(p)
	drawn := func(b block) bool { return b.lang == "mermaid" || b.marked == "diagram" }
	if !slices.ContainsFunc(p.blocks, drawn) && !imageRE.MatchString(strings.Join(p.prose, "\n")) {
		p.errorf(0, "a lesson needs a diagram: an image with alt text, a mermaid block or a <!-- diagram --> block")
	}
}

func checkSections(p *page) {
	var starts []int
	for i, line := range p.prose {
		if strings.HasPrefix(line, "## ") {
			starts = append(starts, i)
		}
	}
	for i, want := range sections {
		if i == len(starts) {
			p.errorf(len(p.lines)-1, "the section %q is missing", want.titles[0])
			return
		}
		title := strings.TrimSpace(p.prose[starts[i]][len("## "):])
		if !slices.Contains(want.titles, title) {
			p.errorf(starts[i], "the section here should be %q, not %q", want.titles[0], title)
			return
		}
		end := len(p.lines)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		if !want.has.MatchString(strings.Join(p.lines[starts[i]+1:end], "\n")) {
			p.errorf(starts[i], "%q needs %s", title, want.needs)
		}
	}
	if len(starts) > len(sections) {
		p.errorf(starts[len(sections)], "a lesson ends with %q", sections[len(sections)-1].titles[0])
	}
}
