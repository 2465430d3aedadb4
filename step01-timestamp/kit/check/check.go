// Package check holds the assertions that the steps' tests share.
package check

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Equal fails the test with a diff unless got equals want. Nil and empty
// slices count as equal.
func Equal[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// OK fails the test if err is not nil.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Error fails the test unless err's message contains want.
func Error(t testing.TB, want string, err error) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got error %v, want one that mentions %q", err, want)
	}
}

// Panics fails the test unless f panics with a message that contains want.
func Panics(t testing.TB, want string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
			t.Fatalf("got panic %s, want one that mentions %q", got, want)
		}
	}()
	f()
}

// NotEarly fails the test if got is less than want. There is no NotLate: a
// busy machine can delay anything.
func NotEarly(t testing.TB, what string, want, got time.Duration) {
	t.Helper()
	if got < want {
		t.Fatalf("%s came after %v, want at least %v", what, got, want)
	}
}

// patience is there to give a hang a name, and is far beyond any honest delay.
const patience = 20 * time.Second

// Eventually waits until ok reports true.
func Eventually(t testing.TB, what string, ok func() bool) {
	t.Helper()
	begin := time.Now()
	for !ok() {
		if time.Since(begin) > patience {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(time.Millisecond)
	}
}

// Receive returns the next value from ch.
func Receive[T any](t testing.TB, what string, ch <-chan T) T {
	t.Helper()
	select {
	case v := <-ch:
		return v
	case <-time.After(patience):
		t.Fatalf("gave up waiting for %s", what)
		panic("unreachable")
	}
}

// Close closes c when the test ends.
func Close(t testing.TB, c io.Closer) {
	t.Cleanup(func() { OK(t, c.Close()) })
}

// WaitsForLock calls f on a new goroutine, and returns once that is stuck on a mutex
// which the caller holds. It fails the test if f returns instead. The channel is
// closed when f does return.
func WaitsForLock(t testing.TB, what string, f func()) <-chan struct{} {
	t.Helper()
	stacks := func(all bool) string {
		buf := make([]byte, 1<<20)
		return string(buf[:runtime.Stack(buf, all)])
	}
	name := make(chan string)
	done := make(chan struct{})
	go func() {
		defer close(done)
		goroutine, _, _ := strings.Cut(stacks(false), "[")
		name <- goroutine
		f()
	}()
	stuck := <-name + "[sync.Mutex.Lock"
	Eventually(t, what+" to ask for the lock", func() bool {
		select {
		case <-done:
			t.Fatalf("%s did not take the lock", what)
		default:
		}
		return strings.Contains(stacks(true), stuck)
	})
	return done
}
