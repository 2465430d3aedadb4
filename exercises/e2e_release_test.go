//go:build e2e && linux

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// testdata/release-1 is a class of the first release, whose grader gave nothing
// to untouched.zip and full marks to every answer in the other zips.
func TestEndToEndAnswersOfTheFirstReleaseAreGradedWhole(t *testing.T) {
	c, class := realCourse(t), t.TempDir()
	check.OK(t, os.CopyFS(class, os.DirFS("testdata/release-1")))

	// One of them needs the upgrade step that the changelog gives.
	check.OK(t, os.Remove(filepath.Join(class, "trusts-refresh.zip")))
	for name, src := range released(t, "trusts-refresh.zip") {
		toy.Write(t, filepath.Join(class, "upgraded", name), bytes.Replace(src, []byte("Refresh(c.timer)"), []byte("Reset(c.timer, r.idle)"), 1))
	}

	var names []string
	for name, src := range released(t, "untouched.zip") {
		e, err := c.One(name)
		check.OK(t, err)
		untouched, err := e.Untouched(src)
		check.OK(t, err)
		check.Equal(t, name+" is untouched", true, untouched)
		names = append(names, e.Name)
	}
	// Their answers to 02c, 05b and 09b are tests that check too much or too little.
	full := func(exercises int) string { return strings.Repeat("100,", exercises) }
	right := full(4) + "60," + full(6) + "85.7," + full(9) + "80," + full(4)
	toy.Contains(t, tool(t, c.Root, exitOK, append([]string{"grade", "-format", "csv", class}, names...)...),
		"solved,"+right, "other-designs,"+right,
		"untouched,"+strings.Repeat("0,", 26), "upgraded,"+strings.Repeat("0,", 23)+"100,")
}

func released(t *testing.T, name string) catalog.Tree {
	return toy.Unzip(t, []byte(read(t, "testdata/release-1", name)))
}

// With a fault variant, verify enforces what it would otherwise only advise.
func TestEndToEndEveryExerciseNamesItsOwnFault(t *testing.T) {
	c := realCourse(t)
	exercises, err := c.Select(c.Names...)
	check.OK(t, err)
	for _, e := range exercises {
		set, err := e.Variants()
		check.OK(t, err)
		check.Equal(t, e.Name+" has a fault variant", true, slices.ContainsFunc(set.Wrong, func(v catalog.Variant) bool { return v.Role == catalog.Fault }))
	}
}
