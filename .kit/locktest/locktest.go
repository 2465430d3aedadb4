// Package locktest finds mistakes with a mutex without luck, and without the race
// detector. It stops a call each time that it asks for the lock, and each time
// that it has just released it. There it looks at what the lock guards, or lets
// another call go first.
//
// The code under test keeps its plain sync.Mutex. See stepper for how.
package locktest

import (
	"fmt"
	"runtime"
	"sync"
	"testing"
)

// A Mutex is a *sync.Mutex, or a *sync.RWMutex.
type Mutex interface {
	sync.Locker
	TryLock() bool
}

// A Call is one use of the code under test. It runs on a goroutine of its own,
// so it must not call t.Fatal.
type Call struct {
	Name string
	Do   func()
}

// A Scene is a new object, and calls to make on it.
type Scene struct {
	Lock  Mutex
	Calls []Call

	// Guarded prints what Lock guards, for Guards. It is called with Lock held.
	Guarded func() string
	// Fault says what is wrong after all the calls, or returns "", for Atomic.
	Fault func() string
}

// rounds is how often each scene is played. The runtime may preempt a call, which
// can hide a mistake for one round. It cannot make right code fail.
const rounds = 2

// Guards makes the scene's calls in order. Each must take the lock, change what it
// guards only while holding it, and release it once.
func Guards(t *testing.T, newScene func() Scene) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for range rounds {
		scene := newScene()
		for _, call := range scene.Calls {
			if fault := guards(scene, call); fault != "" {
				t.Fatal(call.Name, fault)
			}
		}
	}
}

func guards(scene Scene, call Call) (fault string) {
	scene.Lock.Lock()
	seen := scene.Guarded()
	s := start(scene.Lock, call.Do)
	defer scene.Lock.Unlock()
	for locks := 0; ; locks++ {
		returned := s.runToLock()
		switch changed := scene.Guarded() != seen; {
		case scene.Lock.TryLock():
			return "unlocks a mutex that it does not hold.\nThe rule: one Unlock for each Lock. Is there a deferred one too?"
		case returned && locks == 0:
			return "does not take the lock.\nThe rule: what goroutines share is read and written only under the lock."
		case changed:
			when := "after it has unlocked"
			if locks == 0 {
				when = "before it has locked"
			}
			return fmt.Sprintf("changes shared state %s:\n  from %s\n  to   %s\n"+
				"The rule: write it under the lock, or another goroutine can come between.", when, seen, scene.Guarded())
		case returned:
			return ""
		}
		if !s.runToUnlock(func() { seen = scene.Guarded() }) {
			return "returns with the lock still held.\n" + unlockRule
		}
	}
}

const unlockRule = "The rule: every path out of a function unlocks, an early return and a panic too."

// Atomic makes one of the scene's two calls in the middle of the other: in one scene
// before each Lock, and in one after each Unlock. Then the two change places. No
// scene may end with a Fault.
func Atomic(t *testing.T, rule string, newScene func() Scene) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for round := range 2 * rounds {
		for gap, found := 0, true; found; gap++ {
			scene := newScene()
			first, second := scene.Calls[round%2], scene.Calls[1-round%2]
			found = interrupt(scene.Lock, first.Do, second.Do, gap)
			if fault := scene.Fault(); fault != "" {
				t.Fatalf("%s %s, when another goroutine calls %s.\n%s\nThe rule: %s",
					first.Name, place(gap, found), second.Name, fault, rule)
			}
		}
	}
}

// interrupt calls second at a gap in first. Gap 0 is before the first Lock, gap 1 is
// after the first Unlock, and so on. If there is no such gap, second comes last.
func interrupt(mu Mutex, first, second func(), gap int) (found bool) {
	letIn := func() {
		mu.Unlock()
		second()
		mu.Lock()
	}
	mu.Lock()
	defer mu.Unlock()
	s := start(mu, first)
	gaps := 0
	atGap := func() {
		if gaps == gap {
			letIn()
		}
		gaps++
	}
	for !s.runToLock() {
		atGap()
		s.runToUnlock(atGap)
	}
	if gaps <= gap {
		letIn()
	}
	return gaps > gap
}

// place says where a gap is.
func place(gap int, found bool) string {
	switch {
	case !found:
		return "has returned"
	case gap == 0:
		return "is about to lock"
	case gap%2 == 0:
		return "has unlocked, and is about to lock again"
	default:
		return "has just unlocked"
	}
}
