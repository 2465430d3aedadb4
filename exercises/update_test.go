package main

import (
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const oldKit = "example.com/timerlab/step03-timerfd/kit/fdtest"

// A starter is formatted when it is derived, and an untouched answer must still match it.
func TestAMovedImportKeepsAFileFormatted(t *testing.T) {
	const before = "package p\n\nimport (\n\t\"m/step01-timestamp/clock\"\n\t\"m/step08-eventloop-api/kit/manualloop\"\n)\n"
	const after = "package p\n\nimport (\n\t\"m/.kit/manualloop\"\n\t\"m/step01-timestamp/clock\"\n)\n"
	check.Equal(t, "the file", after, string(catalog.MoveImports([]byte(before))))
}
