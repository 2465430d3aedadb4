// Package usage measures what the process holds, for the tests and the soak
// that look for leaks.
package usage

import (
	"os"
	"runtime"
)

// Heap collects garbage, and returns the bytes that are still live.
func Heap() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// Descriptors returns how many descriptors are open. The library opens them
// only on Linux, so elsewhere it counts none.
func Descriptors() (int, error) {
	if runtime.GOOS != "linux" {
		return 0, nil
	}
	entries, err := os.ReadDir("/proc/self/fd")
	return len(entries), err
}
