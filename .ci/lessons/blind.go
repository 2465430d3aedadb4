package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// checkBlind reports what gives a lesson's prediction away before the reader
// asks. It knows the answer only by the phrases of the answer marker.
func (c *checker) checkBlind(p *page) {
	fold := slices.Index(p.prose, "<details>")
	if fold < 0 || !foldsToTheEnd(p.prose[fold:]) {
		p.errorf(max(fold, 0), "the first <details> must stand on its own line, and hold all the rest of the lesson")
		return
	}
	before := strings.Join(p.lines[:fold], "\n")
	if _, after, _ := strings.Cut(before, "**Predict"); strings.Contains(after, "<!-- output:") || imageRE.MatchString(before) {
		p.errorf(fold, "pictures, and output that follows the prediction, belong in the fold")
	}
	i := slices.IndexFunc(p.markers, func(m marker) bool { return m.kind == "answer" && m.line > fold && len(m.words) > 0 })
	if i < 0 {
		p.errorf(fold, `the fold needs <!-- answer: "PHRASE" ... -->`)
		return
	}
	m := p.markers[i]
	headings := slices.DeleteFunc(slices.Clone(p.prose), func(line string) bool { return !headingRE.MatchString(line) })
	seenFirst := []struct{ place, text string }{
		{"the text before the fold", before},
		{"a heading", strings.Join(headings, "\n")},
		{"the front page or its pictures", c.frontPage()},
		{"the end of the lesson before", c.leadIn(p)},
	}
	for _, phrase := range m.words {
		if !says(strings.Join(p.lines[m.end:], "\n"), phrase) {
			p.errorf(m.line, "answer: the lesson never says %q", phrase)
		}
		for _, seen := range seenFirst {
			if says(seen.text, phrase) {
				p.errorf(m.line, "%q, in %s, gives the prediction away", phrase, seen.place)
			}
		}
	}
}

// foldsToTheEnd reports whether the fold that opens lines closes at their end, and no sooner.
func foldsToTheEnd(lines []string) bool {
	depth := 0
	for i, line := range lines {
		depth += strings.Count(line, "<details>") - strings.Count(line, "</details>")
		if depth <= 0 {
			return isBlank(strings.Join(lines[i+1:], ""))
		}
	}
	return false
}

// says reports whether text holds phrase, whatever the case and the line breaks.
func says(text, phrase string) bool {
	plain := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), " ")) }
	return strings.Contains(plain(text), plain(phrase))
}

var svgLinkRE = regexp.MustCompile(`[\w./-]+\.svg`)

// frontPage returns the top README, and the text of the pictures that it names.
// Other checks report a file that is missing.
func (c *checker) frontPage() string {
	text, _ := os.ReadFile(c.file("README.md"))
	for _, name := range svgLinkRE.FindAllString(string(text), -1) {
		picture, _ := os.ReadFile(c.file(name))
		text = append(text, picture...)
	}
	return string(text)
}

// leadIn returns the last section of the lesson before p, if there is one.
func (c *checker) leadIn(p *page) string {
	n, _ := strconv.Atoi(stepOf(p.name)) // two digits
	for _, folder := range []string{"step%02d-*", "final/lessons/%02d-*"} {
		names, _ := fs.Glob(os.DirFS(c.root), path.Join(fmt.Sprintf(folder, n-1), "README.md")) // a good pattern
		if len(names) > 0 {
			text, _ := os.ReadFile(c.file(names[0]))
			_, end, _ := strings.Cut(string(text), "\n## The next limit")
			return end
		}
	}
	return ""
}
