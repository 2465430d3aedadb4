//go:build e2e && linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/exercises/internal/workspace"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// testIn runs a workspace's tests. Without symbols, linking takes half as long, and
// without its paths one workspace can use what another has compiled.
func testIn(t *testing.T, dir string, pass bool, patterns ...string) string {
	t.Helper()
	return goCommand(t, dir, pass, append([]string{"test", "-trimpath", "-vet=off", "-ldflags=-s -w"}, patterns...)...)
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
		if workspace.Unwritten(src) > 0 {
			typed[name] = slices.Concat(source(name), []byte("\n// I typed "+name+".\n"))
		}
	}
	check.Equal(t, "there was something to type", true, len(typed) > 0)
	check.OK(t, typed.Overwrite(dir))
	return typed
}

const server08, server12 = "./step08-eventloop-api", "./final/lessons/12-loop"

// expectService builds a workspace's server, and checks whether it works: a client that
// sends a line and falls silent gets its echo, and is then dropped.
func expectService(t *testing.T, dir, demo string, works bool) {
	t.Helper()
	const idle = time.Second
	program := filepath.Join(t.TempDir(), "server")
	goCommand(t, dir, true, "build", "-trimpath", "-ldflags=-s -w", "-o", program, demo)
	server := exec.CommandContext(t.Context(), program, "-listen", "127.0.0.1:0", "-idle", idle.String())
	server.Stderr = t.Output()
	out, err := server.StdoutPipe()
	check.OK(t, err)
	check.OK(t, server.Start())
	defer func() {
		check.OK(t, server.Process.Kill())
		check.Error(t, "killed", server.Wait())
	}()
	first, err := bufio.NewReader(out).ReadString('\n')
	check.OK(t, err)
	c, err := net.Dial("tcp", regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(first))
	check.OK(t, err)
	check.Close(t, c)
	_, err = io.WriteString(c, "hello\n")
	check.OK(t, err)

	// A slow machine gets long for what should come. What should not is not worth the wait.
	patience := 3 * idle
	if works {
		patience = 30 * idle
	}
	check.OK(t, c.SetReadDeadline(time.Now().Add(patience)))
	reply, err := io.ReadAll(c)
	check.Equal(t, fmt.Sprintf("%s works (it sent %q, and then the error was %v)", demo, reply, err), works, string(reply) == "hello\n" && err == nil)
}

var (
	code      = regexp.MustCompile("(?s)```.*?```")
	localLink = regexp.MustCompile(`(?:\]\(|(?:src|href)=")([^)":#]+)[)"#]`)
)

func expectNoDeadLinks(t *testing.T, dir string) {
	t.Helper()
	files, err := catalog.Gather(dir, ".", ".kit")
	check.OK(t, err)
	links := 0
	for name, page := range files {
		if path.Ext(name) != ".md" {
			continue
		}
		for _, m := range localLink.FindAllStringSubmatch(code.ReplaceAllString(string(page), ""), -1) {
			links++
			if _, err := os.Stat(filepath.Join(dir, path.Dir(name), m[1])); err != nil {
				t.Errorf("%s has a dead link to %s", name, m[1])
			}
		}
	}
	check.Equal(t, "there were links to follow", true, links > 0)
}

// writeStep starts a step, sees its tests ask for code, and types the course's in.
func writeStep(t *testing.T, c *catalog.Course, step workspace.Step, dir string) {
	t.Helper()
	toy.Contains(t, tool(t, c.Root, exitOK, "start", step.Name, dir), "go -C "+dir+" test ./"+step.Folder+"/")
	expectNoDeadLinks(t, dir)
	all := "./" + step.Folder + "/..."
	out := testIn(t, dir, false, all)
	if regexp.MustCompile(`build failed|setup failed|panic: `).MatchString(out) {
		t.Fatalf("a blank step must compile, and fail without a stack dump:\n%s", out)
	}
	toy.Contains(t, out, " next\n")
	for name := range typeIn(t, dir, func(name string) []byte { return []byte(read(t, c.Root, name)) }) {
		toy.Contains(t, out, "FAIL\t"+c.Module+"/"+path.Dir(name)+"\t")
	}
	testIn(t, dir, true, all)
	toy.Contains(t, tool(t, c.Root, exitOK, "start", step.Name, dir), "Nothing is left to write")
}

// withBody returns src with another body for one function.
func withBody(t *testing.T, src, function, body string) []byte {
	f, err := gosrc.Parse(function, []byte(src))
	check.OK(t, err)
	for _, fn := range f.Funcs() {
		if gosrc.FuncName(fn) == function {
			f.SetBody(fn, body)
			return f.Bytes()
		}
	}
	t.Fatalf("there is no function %s", function)
	return nil
}

func TestEndToEndOneWorkspaceGrowsIntoAServer(t *testing.T) {
	t.Parallel()
	// A student has only the handout, so the workspace must need no more.
	handout, above := t.TempDir(), t.TempDir()
	tool(t, realCourse(t).Root, exitOK, "handout", handout)
	c, err := catalog.Find(handout)
	check.OK(t, err)
	toy.Write(t, filepath.Join(above, "go.work"), []byte("go 1.27\n"))
	dir := filepath.Join(above, "mine")

	const written = 12 // any later lesson is only read
	steps := workspace.Steps(c)
	for _, step := range steps[:written] {
		writeStep(t, c, step, dir)
	}
	for _, step := range steps[written:] {
		toy.Contains(t, tool(t, c.Root, exitOK, "start", step.Name, dir), "Nothing is left to write")
		expectNoDeadLinks(t, dir)
	}
	goCommand(t, dir, true, "build", "-trimpath", "./...")
	expectService(t, dir, server08, true)
	expectService(t, dir, server12, true)

	for _, fault := range []struct{ file, function, body string }{
		{"step03-timerfd/poller/poller.go", "Poller.Add", "return nil"},
		{"final/lessons/10-slab-and-heap/heap/heap.go", "Heap.Set", ""},
		{"final/lessons/11-wheel/wheel/wheel.go", "Wheel.Cascade", ""},
	} {
		t.Run("with a broken "+fault.function, func(t *testing.T) {
			file := filepath.Join(dir, fault.file)
			typed := read(t, file)
			toy.Write(t, file, withBody(t, typed, fault.function, fault.body))
			defer toy.Write(t, file, []byte(typed))
			tool(t, c.Root, exitOK, "start", "step12", dir) // which must not mend it
			expectService(t, dir, server12, false)
		})
	}

	tool(t, c.Root, exitOK, "start", "step11", dir, "-skip", "wheel")
	toy.Contains(t, goCommand(t, dir, true, "run", "-trimpath", server12, "-crowd", "100", "-idle", "2s"), "All 300 echoes were right")
}
