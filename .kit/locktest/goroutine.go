package locktest

import (
	"path"
	"regexp"
	"runtime"
	"strings"
)

// A goroutine is one goroutine's part of a stack dump:
//
//	goroutine 7 [sync.Mutex.Lock]:
//	example.com/m.(*T).Add(...)
//		/src/m/t.go:12 +0x25
type goroutine string

// otherGoroutines returns all but the caller, as they were at one instant.
func otherGoroutines() []goroutine {
	for size := 16 << 10; ; size *= 4 {
		buf := make([]byte, size)
		n := runtime.Stack(buf, true)
		if n == size {
			continue
		}
		var all []goroutine
		for text := range strings.SplitSeq(string(buf[:n]), "\n\n") {
			all = append(all, goroutine(text))
		}
		return all[1:]
	}
}

// is reports whether the goroutine's state begins with prefix.
func (g goroutine) is(prefix string) bool {
	_, state, _ := strings.Cut(string(g), "[")
	return strings.HasPrefix(state, prefix)
}

func (g goroutine) waitsForLock() bool { return g.is("sync.Mutex.") || g.is("sync.RWMutex.") }

func (g goroutine) busy() bool { return g.is("running") || g.is("runnable") }

func (g goroutine) polls() bool { return strings.Contains(string(g), "(*Poller).Poll(") }

var frame = regexp.MustCompile(`(?m)^(\S+)\(.*\)\n\t(.*\.go:\d+)`)

// calls returns the functions that the goroutine is in, from the innermost, as in
// "m.T.Add (t.go:12)". It leaves out the standard library's, and this package's.
func (g goroutine) calls() (calls []string) {
	plain := strings.NewReplacer("(*", "", ")", "")
	for _, m := range frame.FindAllStringSubmatch(string(g), -1) {
		host, _, inFolder := strings.Cut(m[1], "/")
		if inFolder && strings.Contains(host, ".") && !strings.Contains(m[1], "/locktest.") {
			calls = append(calls, plain.Replace(path.Base(m[1]))+" ("+path.Base(m[2])+")")
		}
	}
	return calls
}
