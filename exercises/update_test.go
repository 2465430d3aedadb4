package main

import (
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const oldKit = "example.com/timerlab/step03-timerfd/kit/fdtest"

// A starter is formatted when it is derived, and an untouched answer must still match it.
func TestAMovedImportKeepsAFileFormatted(t *testing.T) {
	const before = "package p\n\nimport (\n\t\"m/step01-timestamp/clock\"\n\t\"m/step08-eventloop-api/kit/manualloop\"\n)\n"
	const after = "package p\n\nimport (\n\t\"m/.kit/manualloop\"\n\t\"m/step01-timestamp/clock\"\n)\n"
	check.Equal(t, "the file", after, string(catalog.MoveImports([]byte(before))))
}

func TestAnImportFollowsAPackageOutOfKit(t *testing.T) {
	for old, now := range map[string]string{
		"m/.kit/client":      "m/step08-eventloop-api/kit/client",
		"m/.kit/managerview": "m/step09-sylar-manager/kit/managerview",
		"m/.kit/play":        "m/.kit/play",
	} {
		file := func(path string) string { return "package p\n\nimport \"" + path + "\"\n" }
		check.Equal(t, old, file(now), string(catalog.MoveImports([]byte(file(old)))))
	}
}

func TestOnlyACommandThatCompilesRewritesImports(t *testing.T) {
	given := "package abs\nimport _ \"" + oldKit + "\"\n"
	c, e := toy.Course(t, catalog.Tree{"given.go": []byte(given)})
	for _, command := range []string{"hint", "solution", "reset"} {
		tool(t, c.Root, exitOK, command, "01a")
		check.Equal(t, "given.go after "+command, given, read(t, e.Dir, "given.go"))
	}
	toy.Contains(t, tool(t, c.Root, exitOK, "list"), "given.go now imports its packages from their new places")
}
