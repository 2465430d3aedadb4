package eventloop

import (
	"context"
	"regexp"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"example.com/timerlab/final/internal/core"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// point is a place on a loop's way to sleep.
type point string

const (
	inTheLastCallback point = "in the last callback"
	beforeAsking      point = "before it asks the context"
	afterAsking       point = "after it asks the context"
	afterPlanning     point = "after it plans"
	beforeSleeping    point = "after it says how it will sleep"
	afterPolling      point = "after its last poll" // only when it parks
	fastAsleep        point = "fast asleep"
)

// spy stands between a loop and its poller and context, and calls at as Run
// passes each point. The rest of the work is done by the real ones.
type spy struct {
	poller
	context.Context
	loop *Loop

	// Owned by Run, once it has started.
	at        func(point)
	alarm     core.Time // the last that was set
	holdAlarm bool      // do not really set it
}

func newSpy(t *testing.T) (s *spy, cancel func()) {
	l, err := New()
	check.OK(t, err)
	check.Close(t, l)
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	s = &spy{poller: l.poller, Context: ctx, loop: l, at: func(point) {}}
	l.poller = s
	return s, cancel
}

// start runs the loop until the test ends, at the latest, and returns Run's result.
func (s *spy) start(t *testing.T) <-chan error {
	result, done := make(chan error, 1), make(chan struct{})
	go func() {
		defer close(done)
		result <- s.loop.Run(s)
	}()
	t.Cleanup(func() {
		s.loop.Quit()
		s.unpark() // These end a sleep that has lost its wake-up.
		s.unblock()
		check.Receive(t, "Run to return", done)
	})
	return result
}

var inLook = regexp.MustCompile(`\(\*spy\)\.Err\(.*\n.*\n.*\n.*\n.*\(\*Loop\)\.look\(`)

// Err lets go of the loop's lock while at runs, so that at can make any call.
func (s *spy) Err() error {
	if !inLook.Match(stacks(false)) {
		return s.Context.Err()
	}
	s.loop.mu.Unlock()
	defer s.loop.mu.Lock()
	s.at(beforeAsking)
	defer s.at(afterAsking)
	return s.Context.Err()
}

func (s *spy) arm(when core.Time) error {
	s.alarm = when
	s.at(afterPlanning)
	if s.holdAlarm {
		return nil
	}
	return s.poller.arm(when)
}

func (s *spy) park(done func(uintptr) bool) error {
	s.at(beforeSleeping)
	return s.poller.park(func(fd uintptr) bool {
		defer s.at(afterPolling)
		return done(fd)
	})
}

func (s *spy) block() error {
	s.at(beforeSleeping)
	return s.poller.block()
}

func stacks(all bool) []byte {
	buf := make([]byte, 1<<16)
	return buf[:runtime.Stack(buf, all)]
}

var inSleep = regexp.MustCompile(`\[(IO wait|syscall)[^\]]*\]:\n(?:.+\n)*?.*\(\*epoll\)\.(?:park|block)\(`)

// asleep waits until a loop is asleep, and returns its goroutine's state.
func asleep(t *testing.T) (state string) {
	until(t, "the loop to sleep", func() bool {
		if m := inSleep.FindSubmatch(stacks(true)); m != nil {
			state = string(m[1])
		}
		return state != ""
	})
	return state
}

// until may be called on any goroutine.
func until(t *testing.T, what string, done func() bool) {
	giveUp := time.Now().Add(20 * time.Second)
	for !done() {
		if time.Now().After(giveUp) {
			t.Errorf("gave up waiting for %s", what)
			return
		}
		time.Sleep(100 * time.Microsecond)
	}
}

// readyDescriptor returns one that stays readable.
func readyDescriptor(t *testing.T) int {
	fd, err := unix.Eventfd(1, unix.EFD_CLOEXEC)
	check.OK(t, err)
	t.Cleanup(func() { check.OK(t, unix.Close(fd)) })
	return fd
}
