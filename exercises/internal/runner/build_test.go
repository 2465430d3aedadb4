package runner

import (
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestAFullDiskIsNotChargedToTheAnswer(t *testing.T) {
	for out, want := range map[string]bool{
		"# x\ncompile: writing output: write $WORK/b001/_pkg_.a: no space left on device\n": true,
		"link: mapping output file failed: no space left on device\n":                       true,
		"answer.go:3:8: invalid import path: no space left on device\n":                     false,
		"answer.go:3:8: wrong type\n\thave no space left on device\n":                       false,
	} {
		check.Equal(t, out, want, diskFull(out) != "")
	}
}
