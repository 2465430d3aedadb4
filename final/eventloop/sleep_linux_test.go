package eventloop

import (
	"regexp"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"example.com/timerlab/final/internal/core"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func newLoop(t *testing.T) *Loop {
	l, err := New()
	check.OK(t, err)
	t.Cleanup(func() { check.OK(t, l.Close()) })
	return l
}

// sleepOnce has l poll, with an alarm a millisecond off that never rings. Once
// the goroutine is asleep it calls meanwhile with the goroutine's thread, and
// then returns the goroutine's state.
func sleepOnce(t *testing.T, l *Loop, meanwhile func(thread int)) (state string) {
	asleep := regexp.MustCompile(`\[(IO wait|syscall)[^\]]*\]:\n(?:.+\n)*?.*\(\*Loop\)\.poll\(`)
	for state == "" {
		thread, done := make(chan int, 1), make(chan error, 1)
		go func() {
			l.lockThread()
			defer l.unlockThread()
			thread <- unix.Gettid()
			l.poller.armed = core.Now().Add(time.Millisecond)
			_, _, err := l.poll(true, l.poller.armed)
			done <- err
		}()
		// On a busy machine the millisecond can pass before poll looks. Try again.
		for seen := 0; seen < 3 && len(done) == 0; time.Sleep(time.Millisecond) {
			stacks := make([]byte, 1<<20)
			if m := asleep.FindSubmatch(stacks[:runtime.Stack(stacks, true)]); m != nil {
				seen, state = seen+1, string(m[1])
			}
		}
		if len(done) > 0 {
			state = ""
		}
		for tid := <-thread; len(done) == 0; time.Sleep(time.Millisecond) {
			meanwhile(tid)
		}
		check.OK(t, <-done)
	}
	return state
}

func TestASleepingLoopLeavesItsProcessorToOtherGoroutines(t *testing.T) {
	l := newLoop(t)
	check.Equal(t, "the goroutine's state", "IO wait", sleepOnce(t, l, func(int) { l.poller.wake() }))
}

func TestALoopThatWokeLateBlocksThroughShortSleeps(t *testing.T) {
	l := newLoop(t)
	sleepOnce(t, l, func(int) { l.poller.wake() })
	check.Equal(t, "it has decided to block", true, l.blockUntil != core.Time{})

	l.blockUntil = core.Now().Add(time.Hour)
	check.Equal(t, "the goroutine's state", "syscall", sleepOnce(t, l, func(int) { l.poller.wake() }))
}

func TestASignalEndsABlockedSleepWithoutAnError(t *testing.T) {
	l := newLoop(t)
	l.blockUntil = core.Now().Add(time.Hour)
	state := sleepOnce(t, l, func(thread int) { check.OK(t, unix.Tgkill(unix.Getpid(), thread, unix.SIGURG)) })
	check.Equal(t, "the goroutine's state", "syscall", state)
}
