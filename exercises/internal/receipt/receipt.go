// Package receipt is linked into every test binary that the runner builds. It
// lets the runner tell a test that passed from an answer that says so.
//
// The runner sends a fresh secret on standard input. This package is
// initialised before the answer's, so it reads the secret first, and it prints
// the secret back only when the testing package has reported success. An
// answer that prints "PASS" or exits with status 0 has no receipt to show.
//
// It also says that it has started, so that a process which never got that far
// is not held against the answer. Given no secret, it does no more than that.
package receipt

import (
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
)

const (
	maxHeap  = 512 << 20
	maxStack = 64 << 20

	// The collector would let garbage grow as large as the live heap, and that
	// is more than the sandbox allows.
	collectAt = maxHeap + 32<<20
)

var (
	secret []byte
	asked  string // the flags that the runner gave
	stdout = os.Stdout
)

func init() {
	_, _ = stdout.WriteString("=== STARTED\n")
	secret, _ = io.ReadAll(os.Stdin)
	if len(secret) == 0 {
		os.Exit(0)
	}

	// Parse the flags now, or the answer could choose the test through os.Args.
	testing.Init()
	flag.Parse()
	asked = flags()

	debug.SetMaxStack(maxStack)
	debug.SetMemoryLimit(collectAt)
	watchHeap(struct{}{})
}

// Main is the body of TestMain.
func Main(m *testing.M) {
	// The answer may not import flag, but it can call a package that does.
	if flags() == asked && m.Run() == 0 && flags() == asked {
		_, _ = stdout.Write(secret)
	}
}

func flags() (all string) {
	flag.Visit(func(f *flag.Flag) {
		if f.Name != "test.failfast" { // some steps' tests set it, and it can pass no test
			all += f.Name + "=" + f.Value.String() + "\n"
		}
	})
	return all
}

// watchHeap checks the heap after every collection, on every OS. It uses no
// timer, because a pending timer stops the runtime from noticing a deadlock.
func watchHeap(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	if live[0].Value.Uint64() > maxHeap {
		fmt.Fprintf(os.Stderr, "fatal error: out of memory: over %d MB in use\n", maxHeap>>20)
		os.Exit(2)
	}
	runtime.AddCleanup(new(*int), watchHeap, struct{}{})
}
