package workspace

import (
	"testing"

	"example.com/timerlab/exercises/internal/toy"
)

func TestAnEditedDemoFollowsAPackageOutOfKit(t *testing.T) {
	const demo = "step04-list/main.go"
	const before = "package main\n\nimport _ \"m/.kit/managerview\" // mine\n"
	r := newRig(t)
	r.start("step04")
	r.write(demo, before)
	toy.Contains(t, r.start("step05"), "an import is corrected in "+demo)
	r.expect(demo, "package main\n\nimport _ \"m/step09-sylar-manager/kit/managerview\" // mine\n")
	r.expect("_saved/1/"+demo, before)
}
