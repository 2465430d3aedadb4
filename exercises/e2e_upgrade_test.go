//go:build e2e && linux

package main

import (
	"bytes"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/exercises/internal/workspace"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// The commits whose start made workspaces of each earlier format.
const format1, format2 = "2bd575a", "2f53288"

// oldCourse returns the files of a release, and its start command.
func oldCourse(t *testing.T, commit string) (files catalog.Tree, start func(t *testing.T, step, dir string)) {
	old := t.TempDir()
	unpack := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", `git archive "$0" | tar -x -C "$1"`, commit, old)
	unpack.Dir = realCourse(t).Root
	if out, err := unpack.CombinedOutput(); err != nil {
		t.Fatalf("this test needs a clone with its history: %v\n%s", err, out)
	}
	goCommand(t, old, true, "build", "-trimpath", "-o", "tool.exe", "./exercises")
	return filesIn(t, old), func(t *testing.T, step, dir string) {
		cmd := exec.CommandContext(t.Context(), "./tool.exe", "start", step, dir)
		cmd.Dir = old
		check.OK(t, cmd.Run())
	}
}

// moveServer makes the edit that lesson 12 asks of an echo server from an earlier release.
func moveServer(t *testing.T, dir string) {
	t.Helper()
	toy.Contains(t, goCommand(t, dir, false, "run", "-trimpath", server12, "-crowd", "1"), "replace each *eventloop.EventLoop with Loop")
	for _, name := range []string{"server.go", "listen.go"} {
		file := filepath.Join(dir, server08, "echo", name)
		src, err := gosrc.Tidy(name, []byte(strings.ReplaceAll(read(t, file), "*eventloop.EventLoop", "Loop")))
		check.OK(t, err)
		toy.Write(t, file, src)
	}
	expectService(t, dir, server12, true)
}

func TestEndToEndWorkspacesOfFormat1AreUpgraded(t *testing.T) {
	t.Parallel()
	c := realCourse(t)
	released, start := oldCourse(t, format1)
	_, start2 := oldCourse(t, format2)
	for _, step := range c.Steps() {
		t.Run(step, func(t *testing.T) {
			dir := t.TempDir()
			start(t, step, dir)
			inStep := []byte(`"` + c.Module + "/" + step + "/")
			typed := typeIn(t, dir, func(name string) []byte {
				return bytes.ReplaceAll(released[step+"/"+name], inStep, []byte(`"workspace/`))
			})
			before := filesIn(t, dir)

			if step == path.Base(server08) {
				t.Run("by way of format 2", func(t *testing.T) {
					twice := t.TempDir()
					check.OK(t, before.Write(twice))
					start2(t, step, twice)
					tool(t, c.Root, exitOK, "start", "step12", twice, "-skip", "scheduler,loop,echoloop")
					expectService(t, twice, server08, true)
					moveServer(t, twice)
				})
			}

			toy.Contains(t, tool(t, c.Root, exitOK, "start", step, dir), "is upgraded", "Nothing is left to write")
			after := filesIn(t, dir)
			for name, src := range typed {
				check.Equal(t, name, string(bytes.ReplaceAll(src, []byte(`"workspace/`), inStep)), string(after[step+"/"+name]))
			}
			check.Equal(t, "the saved copy", before, filesIn(t, filepath.Join(dir, "_saved", "1")))
			testIn(t, dir, true, "./"+step[:6]+"...")

			// Today's later steps build on the old code.
			tool(t, c.Root, exitOK, "start", "step09", dir, "-skip", "manager,iomanager")
			expectService(t, dir, server08, true)
		})
	}
}

func TestEndToEndWorkspacesOfFormat2KeepTheirLibrary(t *testing.T) {
	t.Parallel()
	c := realCourse(t)
	released, start := oldCourse(t, format2)
	typeReleased := func(name string) []byte { return released[name] }

	// upgrade checks that every file is kept, and returns the copy's folder.
	upgrade := func(t *testing.T, step, dir string, typed catalog.Tree) string {
		saved := filepath.Join(dir, "_saved", "1")
		before := filesIn(t, dir)
		toy.Contains(t, tool(t, c.Root, exitOK, "start", step, dir), "go -C "+saved+" test ./final/...", "start step10")
		for name, src := range before {
			check.Equal(t, "the copy of "+name, string(src), read(t, saved, name))
		}
		for name, src := range typed {
			if strings.HasPrefix(name, "step") {
				check.Equal(t, name, string(src), read(t, dir, name))
			}
		}
		return saved
	}

	t.Run("wholly typed", func(t *testing.T) {
		dir := t.TempDir()
		for _, step := range workspace.Steps(c)[:12] {
			start(t, step.Name, dir)
		}
		saved := upgrade(t, "step09", dir, typeIn(t, dir, typeReleased))
		testIn(t, saved, true, "./final/...")
		expectService(t, saved, server12, true)

		// The old steps pass today's tests, and today's lessons build on them.
		testIn(t, dir, true, "./step...")
		expectService(t, dir, server08, true)
		moveServer(t, dir)
		testIn(t, dir, true, "./final/...")
	})

	t.Run("half typed", func(t *testing.T) {
		dir := t.TempDir()
		start(t, "step10", dir)
		typed := typeIn(t, dir, typeReleased)
		start(t, "step11", dir)
		saved := upgrade(t, "step10", dir, typed)
		toy.Contains(t, testIn(t, saved, false, "./final/internal/core"), "write wheel.levelFor next")
		step10, err := workspace.Find(c, "step10")
		check.OK(t, err)
		writeStep(t, c, step10, dir)
	})
}
