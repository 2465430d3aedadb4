//go:build e2e && linux

package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// testIn runs a workspace's tests. Without symbols, linking takes half as long, and
// without its paths one workspace can use what another has compiled.
func testIn(t *testing.T, dir string, pass bool, pattern string) string {
	t.Helper()
	return goCommand(t, dir, pass, "test", "-trimpath", "-vet=off", "-ldflags=-s -w", pattern)
}

func filesIn(t *testing.T, dir string) catalog.Tree {
	files := catalog.Tree{}
	check.OK(t, files.Add(dir, "."))
	return files
}

// typeIn fills each blank file in dir with what source gives, and returns those files.
func typeIn(t *testing.T, dir string, source func(name string) []byte) catalog.Tree {
	typed := catalog.Tree{}
	for name, src := range filesIn(t, dir) {
		if bytes.Contains(src, []byte(`panic(notWritten("`)) {
			typed[name] = append(source(name), "\n// I typed "+name+".\n"...)
			toy.Write(t, filepath.Join(dir, name), typed[name])
		}
	}
	check.Equal(t, "there was something to type", true, len(typed) > 0)
	return typed
}

const server08 = "./step08-eventloop-api"

// askServer starts a workspace's server, and returns its reply to a line, and what it
// wrote to standard error.
func askServer(t *testing.T, dir, demo, line string) (reply, stderr string) {
	program := filepath.Join(t.TempDir(), "server")
	goCommand(t, dir, true, "build", "-trimpath", "-o", program, demo)
	server := exec.CommandContext(t.Context(), program, "-listen", ":0", "-idle", "1h")
	var errs strings.Builder
	server.Stderr = &errs
	out, err := server.StdoutPipe()
	check.OK(t, err)
	check.OK(t, server.Start())
	first, err := bufio.NewReader(out).ReadString('\n')
	check.OK(t, err)
	// A broken server may hang up at any point, which is a reply of nothing.
	if c, err := net.Dial("tcp", regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(first)); err == nil {
		check.Close(t, c)
		check.OK(t, c.SetDeadline(time.Now().Add(20*time.Second)))
		_, _ = io.WriteString(c, line)
		reply, _ = bufio.NewReader(c).ReadString('\n')
	}
	patience := time.Duration(0)
	if reply == "" {
		patience = 20 * time.Second // for it to say why it has hung up
	}
	defer time.AfterFunc(patience, func() { _ = server.Process.Kill() }).Stop()
	if _, ended := errors.AsType[*exec.ExitError](server.Wait()); !ended {
		t.Fatal("the server stopped by itself, and reported success")
	}
	return reply, errs.String()
}

func TestEndToEndOneWorkspaceGrowsIntoAServer(t *testing.T) {
	t.Parallel()
	// A student has only the handout, so the workspace must need no more.
	handout, dir := t.TempDir(), t.TempDir()
	tool(t, realCourse(t).Root, exitOK, "handout", handout)
	c, err := catalog.Find(handout)
	check.OK(t, err)
	check.Equal(t, "steps", 9, len(c.Steps()))
	course := filesIn(t, c.Root)
	for _, step := range c.Steps() {
		toy.Contains(t, tool(t, c.Root, exitOK, "start", step[:6], dir), "go -C "+dir+" test ./"+step+"/")
		out := testIn(t, dir, false, "./"+step[:6]+"...")
		if regexp.MustCompile(`build failed|setup failed|panic: `).MatchString(out) {
			t.Fatalf("a blank step must compile, and fail without a stack dump:\n%s", out)
		}
		toy.Contains(t, out, " next\n")
		for name := range typeIn(t, dir, func(name string) []byte { return course[name] }) {
			toy.Contains(t, out, "FAIL\t"+c.Module+"/"+path.Dir(name)+"\t")
		}
		testIn(t, dir, true, "./"+step[:6]+"...")
		toy.Contains(t, tool(t, c.Root, exitOK, "start", step[:6], dir), "Nothing is left to write")
	}
	reply, _ := askServer(t, dir, server08, "hello\n")
	check.Equal(t, "the echo", "hello\n", reply)

	const set = "step05-set-and-active/timerset/set.go"
	toy.Write(t, filepath.Join(dir, set), bytes.Replace(course[set], []byte("s.activeTimers[IDOf(t)] = t"), nil, 1))
	tool(t, c.Root, exitOK, "start", "step08", dir)
	reply, stderr := askServer(t, dir, server08, "hello\n")
	check.Equal(t, "the echo, with step 05 broken", "", reply)
	toy.Contains(t, stderr, "the two containers disagree")

	tool(t, c.Root, exitOK, "start", "step05", dir, "-skip", "timerset")
	toy.Contains(t, goCommand(t, dir, true, "run", "-trimpath", "./step08...", "-crowd", "100", "-idle", "2s"), "All 300 echoes were right")
}

// release is the commit whose start made workspaces of format 1.
const release = "2bd575a"

func TestEndToEndTheLastReleasesWorkspacesAreUpgraded(t *testing.T) {
	t.Parallel()
	c, old := realCourse(t), t.TempDir()
	unpack := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", `git archive "$0" | tar -x -C "$1"`, release, old)
	unpack.Dir = c.Root
	if out, err := unpack.CombinedOutput(); err != nil {
		t.Fatalf("this test needs a clone with its history: %v\n%s", err, out)
	}
	goCommand(t, old, true, "build", "-trimpath", "-o", "tool.exe", "./exercises")
	released := filesIn(t, old)
	for _, step := range c.Steps() {
		t.Run(step, func(t *testing.T) {
			dir := t.TempDir()
			start := exec.CommandContext(t.Context(), "./tool.exe", "start", step, dir)
			start.Dir = old
			check.OK(t, start.Run())
			inStep := []byte(`"` + c.Module + "/" + step + "/")
			typed := typeIn(t, dir, func(name string) []byte {
				return bytes.ReplaceAll(released[step+"/"+name], inStep, []byte(`"workspace/`))
			})
			before := filesIn(t, dir)

			toy.Contains(t, tool(t, c.Root, exitOK, "start", step, dir), "is upgraded", "Nothing is left to write")
			after := filesIn(t, dir)
			for name, src := range typed {
				check.Equal(t, name, string(bytes.ReplaceAll(src, []byte(`"workspace/`), inStep)), string(after[step+"/"+name]))
			}
			check.Equal(t, "the saved copy", before, filesIn(t, filepath.Join(dir, "_saved", "1")))
			testIn(t, dir, true, "./"+step[:6]+"...")

			// Today's later steps build on the old code.
			tool(t, c.Root, exitOK, "start", "step09", dir, "-skip", "manager,iomanager")
			reply, _ := askServer(t, dir, server08, "hello\n")
			check.Equal(t, "the echo", "hello\n", reply)
		})
	}
}
