//go:build e2e && linux

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/gosrc"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/exercises/internal/workspace"
	"example.com/timerlab/step01-timestamp/kit/check"
)

var (
	attempt = regexp.MustCompile(`(?m)^(wrong|right) (\S+): (.*)\n((?:[-+].*\n)+)`)
	change  = regexp.MustCompile(`(?m)((?:^-.*\n)+)((?:^\+.*\n)*)`)
	marks   = regexp.MustCompile(`(?m)^[-+]`)
)

// A step's tests must fail what breaks a rule of its lesson or its stubs, and pass what
// is only written another way.
//
// testdata/attempts/stepNN.txt holds ways in which a learner might type that step in.
// Each has a verdict, a file in the step's folder, and then changes to that file: the
// text after - must occur once, white space aside, and the text after + replaces it.
func TestEndToEndTheStepsTestsTellWrongFromRight(t *testing.T) {
	c := realCourse(t)
	lists, err := os.ReadDir("testdata/attempts")
	check.OK(t, err)
	for _, list := range lists {
		step := strings.TrimSuffix(list.Name(), ".txt")
		t.Run(step, func(t *testing.T) {
			s, err := workspace.Find(c, step)
			check.OK(t, err)
			entries := read(t, "testdata/attempts", list.Name())
			check.Equal(t, "text that is no attempt", "", strings.TrimSpace(attempt.ReplaceAllString(entries, "")))
			for _, m := range attempt.FindAllStringSubmatch(entries, -1) {
				verdict, name, what, changes := m[1], m[2], m[3], m[4]
				t.Run(verdict+" "+what, func(t *testing.T) {
					t.Parallel()
					try(t, c.Path(s.Folder, name), changes, verdict == "right")
				})
			}
		})
	}
}

// try runs the tests of a file's package on a changed copy of that file.
func try(t *testing.T, file, changes string, pass bool) {
	src, err := os.ReadFile(file)
	check.OK(t, err)
	for _, m := range change.FindAllStringSubmatch(changes, -1) {
		words := strings.Fields(regexp.QuoteMeta(marks.ReplaceAllString(m[1], "")))
		old := regexp.MustCompile(strings.Join(words, `\s+`))
		check.Equal(t, "places that read\n"+m[1], 1, len(old.FindAll(src, -1)))
		src = old.ReplaceAllLiteral(src, []byte(strings.TrimSpace(marks.ReplaceAllString(m[2], ""))))
	}
	src, err = gosrc.Tidy(file, src)
	check.OK(t, err)

	typed, overlay := filepath.Join(t.TempDir(), filepath.Base(file)), filepath.Join(t.TempDir(), "overlay.json")
	toy.Write(t, typed, src)
	replace, err := json.Marshal(map[string]map[string]string{"Replace": {file: typed}})
	check.OK(t, err)
	toy.Write(t, overlay, replace)
	out := goCommand(t, filepath.Dir(file), pass,
		"test", "-count=1", "-failfast", "-timeout=1m", "-vet=off", "-ldflags=-s -w", "-overlay", overlay)
	if regexp.MustCompile(`build failed|setup failed|test timed out`).MatchString(out) {
		t.Fatalf("it must compile, and a test must say what is wrong:\n%s", out)
	}
}
