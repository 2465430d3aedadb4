// Package maintest runs a command's main function in a child of its own test
// binary, so that tests can signal it without compiling anything.
package maintest

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

const childVariable = "TIMERLAB_RUN_MAIN"

// Main is the body of a TestMain. In a child it runs main, and not the tests.
func Main(m *testing.M, main func()) {
	if os.Getenv(childVariable) != "" {
		main()
		return
	}
	m.Run()
}

// NeedOS skips the test where there are no real sockets or processes.
func NeedOS(t *testing.T) {
	t.Helper()
	if runtime.GOARCH == "wasm" {
		t.Skip("needs sockets and processes")
	}
}

// Interrupt starts the command, hands its first line of output to ready, and
// then sends it what Ctrl-C does. The command must exit with status 0.
// Interrupt returns the rest of its output.
func Interrupt(t *testing.T, ready func(firstLine string), args ...string) string {
	t.Helper()
	NeedOS(t)
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send Ctrl-C to one process")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("running with %q and Ctrl-C: %v", args, err)
		}
	}
	self, err := os.Executable()
	must(err)
	ctx, kill := context.WithTimeout(t.Context(), time.Minute)
	defer kill()
	cmd := exec.CommandContext(ctx, self, args...)
	// Under -race, a process would otherwise sleep for a second as it exits.
	cmd.Env = append(os.Environ(), childVariable+"=1", "GORACE=atexit_sleep_ms=0")
	cmd.Stderr = os.Stderr
	pipe, err := cmd.StdoutPipe()
	must(err)
	must(cmd.Start())

	out := bufio.NewReader(pipe)
	first, err := out.ReadString('\n')
	must(err)
	ready(first)
	must(cmd.Process.Signal(os.Interrupt))
	rest, err := io.ReadAll(out)
	must(err)
	must(cmd.Wait())
	return string(rest)
}
