package locktest

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/timerlab/step01-timestamp/kit/check"
)

// AtWrite stops a call in its write to an eventfd, and runs then there. The eventfd
// must be at zero, and is of no more use afterwards.
func AtWrite(t *testing.T, eventfd int, call Call, then func()) {
	t.Helper()
	// A write waits while the counter has no room for it.
	counter := binary.NativeEndian.AppendUint64(nil, math.MaxUint64-1)
	_, err := unix.Write(eventfd, counter)
	check.OK(t, err)
	check.OK(t, unix.SetNonblock(eventfd, false))

	returned := inBackground(call.Do)
	defer func() {
		_, err := unix.Read(eventfd, counter)
		check.OK(t, err)
		<-returned
	}()
	writes := func(g goroutine) bool { return g.is("syscall") && strings.Contains(string(g), ".Wake(") }
	check.Eventually(t, call.Name+" to write", func() bool {
		return closed(returned) || slices.ContainsFunc(otherGoroutines(), writes)
	})
	if closed(returned) {
		t.Fatal(call.Name, "does not write to the eventfd.\n"+wakeRule)
	}
	then()
}
