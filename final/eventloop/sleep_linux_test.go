package eventloop

import (
	"encoding/binary"
	"errors"
	"math"
	"regexp"
	"runtime"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"example.com/timerlab/final/internal/core"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// blockOnce makes the loop's next sleep a blocked one, whose alarm never rings.
// Only a short sleep blocks, so the caller must try again if the loop was held
// up for so long that it did not sleep.
func (s *spy) blockOnce() {
	s.loop.blockUntil, s.holdAlarm = core.Now().Add(time.Hour), true
	s.loop.RunAt(s.loop.Now().Add(shortSleep-time.Microsecond), func() {})
}

var inAfterFunc = regexp.MustCompile(`created by context\.\(\*afterFuncCtx\)`)

// Guarantee 8.
func TestEveryWakerIsNoticedAtEveryPointOfFallingAsleep(t *testing.T) {
	// Each of these leads to the end of Run, if the loop notices it.
	wakers := map[string]func(t *testing.T, l *Loop, cancel func()){
		"timer": func(_ *testing.T, l *Loop, _ func()) { l.RunAt(timer.Timestamp{}, l.Quit) },
		"task":  func(t *testing.T, l *Loop, _ func()) { check.OK(t, l.Post(l.Quit)) },
		"Quit":  func(_ *testing.T, l *Loop, _ func()) { l.Quit() },
		"Close": func(t *testing.T, l *Loop, _ func()) { check.OK(t, l.Close()) },
		"Watch": func(t *testing.T, l *Loop, _ func()) {
			_, err := l.Watch(readyDescriptor(t), Readable, func(Events) { l.Quit() })
			check.OK(t, err)
		},
		"context": func(t *testing.T, _ *Loop, cancel func()) {
			// The context calls wake on a new goroutine. Wait for that to end.
			cancel()
			until(t, "the context to call wake", func() bool { return !inAfterFunc.Match(stacks(true)) })
		},
	}
	both := []point{inTheLastCallback, beforeAsking, afterAsking, afterPlanning, beforeSleeping, fastAsleep}
	for how, points := range map[string][]point{"blocked": both, "parked": append(both, afterPolling)} {
		for _, where := range points {
			for name, waker := range wakers {
				t.Run(how+"/"+string(where)+"/"+name, func(t *testing.T) {
					s, cancel := newSpy(t)
					wake := func() { waker(t, s.loop, cancel) }
					check.OK(t, s.loop.Post(func() {
						at := where
						s.at = func(p point) {
							if p == at {
								at = ""
								wake()
							} else if p == beforeAsking && at != "" && how == "blocked" {
								s.blockOnce()
							}
						}
						s.at(inTheLastCallback)
					}))
					result := s.start(t)
					if where == fastAsleep {
						asleep(t)
						wake()
					}
					err := check.Receive(t, "Run to return", result)
					if !errors.Is(err, s.Context.Err()) {
						t.Errorf("Run returned %v", err)
					}
				})
			}
		}
	}
}

// Guarantee 8.
func TestASleepingLoopLeavesItsProcessorToOtherGoroutines(t *testing.T) {
	s, _ := newSpy(t)
	s.start(t)
	check.Equal(t, "the goroutine's state", "IO wait", asleep(t))
}

// blocks has the loop try to block each time that it looks for work.
func (s *spy) blocks() {
	s.at = func(p point) {
		if p == beforeAsking {
			s.blockOnce()
		}
	}
}

// Limit: lateness.
func TestALoopThatWokeLateBlocksThroughShortSleeps(t *testing.T) {
	s, _ := newSpy(t)
	s.at = func(p point) {
		if p == beforeSleeping {
			time.Sleep(s.alarm.Sub(core.Now()) + 2*tooLate)
			s.loop.RunAt(timer.Timestamp{}, s.loop.Quit)
		}
	}
	s.loop.RunEvery(5*time.Millisecond, func() {})
	check.OK(t, s.loop.Run(s))
	check.Equal(t, "it has decided to block", true, s.loop.blockUntil != core.Time{})

	s, _ = newSpy(t)
	s.blocks()
	s.start(t)
	check.Equal(t, "the goroutine's state", "syscall", asleep(t))
}

// Guarantee 1.
func TestASignalEndsABlockedSleepWithoutAnError(t *testing.T) {
	s, _ := newSpy(t)
	thread, done := make(chan int, 1), make(chan error, 1)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		thread <- unix.Gettid()
		done <- s.poller.block()
	}()
	tid := <-thread
	until(t, "the sleep to end", func() bool {
		return len(done) > 0 || unix.Tgkill(unix.Getpid(), tid, unix.SIGURG) != nil
	})
	check.OK(t, check.Receive(t, "the sleep to end", done))
}

// A blocked sleep would end at once, again and again.
//
// Guarantee 8.
func TestALoopWithAnOrphanParks(t *testing.T) {
	s, _ := newSpy(t)
	fd, err := unix.Dup(readyDescriptor(t))
	check.OK(t, err)
	channel, err := s.loop.Watch(fd, Readable, func(Events) {})
	check.OK(t, err)
	check.OK(t, unix.Close(fd))
	check.Error(t, unix.EBADF.Error(), channel.Remove())
	s.loop.blockUntil = core.Now().Add(time.Hour)
	s.loop.poll()
	check.Equal(t, "it still means to block", false, s.loop.blockUntil != core.Time{})
}

// Parking polls, unless it is woken before it can. A waker that always comes at
// that moment must not keep descriptors waiting.
//
// Guarantee 7.
func TestWakeUpsThatCutEverySleepShortStarveNoIO(t *testing.T) {
	s, cancel := newSpy(t)
	sleeps := 0
	s.at = func(p point) {
		if p == beforeSleeping {
			sleeps++
			if sleeps > 10 {
				cancel()
			}
			s.loop.wake()
		}
	}
	_, err := s.loop.Watch(readyDescriptor(t), Readable, func(Events) { s.loop.Quit() })
	check.OK(t, err)
	check.OK(t, s.loop.Run(s))
}

// stalling is a poller whose goroutine is held up just after each poll.
type stalling struct {
	poller
	stall func()
}

func (s stalling) poll() ([]event, error) {
	defer s.stall()
	return s.poller.poll()
}

// Guarantee 7.
func TestAStallJustAfterThePollTimesNothingOut(t *testing.T) {
	s, _ := newSpy(t)
	l, served := s.loop, false
	l.poller = stalling{l.poller, sync.OnceFunc(func() {
		_, err := l.Watch(readyDescriptor(t), Readable, func(Events) { served = true })
		check.OK(t, err)
		l.RunAfter(time.Microsecond, func() {
			check.Equal(t, "the descriptor was served first", true, served)
			l.Quit()
		})
		time.Sleep(time.Millisecond)
	})}
	check.OK(t, l.Post(func() {}))
	check.OK(t, l.Run(t.Context()))
}

// Guarantee 14.
func TestPollTimeIsFreshInATaskThatWokeTheLoop(t *testing.T) {
	s, _ := newSpy(t)
	s.start(t)
	asleep(t)
	posted, stale := s.loop.Now(), make(chan bool, 1)
	check.OK(t, s.loop.Post(func() { stale <- s.loop.PollTime().Before(posted) }))
	check.Equal(t, "PollTime is from before the Post", false, check.Receive(t, "the task", stale))
}

// A crowd in a wide bucket is too many to refile at the last moment. So the loop
// wakes ahead of it, even if the crowd is added while it sleeps, and is due only
// after it had meant to wake.
//
// Guarantees 7 and 8.
func TestTheLoopWakesToRefileAheadOfNeed(t *testing.T) {
	s, _ := newSpy(t)
	alarms := make(chan core.Time, 16)
	s.at = func(p point) {
		if p == afterPolling && len(alarms) < cap(alarms) {
			alarms <- s.alarm
		}
	}
	deadline := core.Now().Add(24 * time.Hour)
	s.loop.RunAt(timer.Timestamp(deadline), func() {})
	s.start(t)
	alarm := check.Receive(t, "the loop to sleep", alarms)
	check.Equal(t, "how early the alarm is for a lone timer", 0, deadline.Sub(alarm))

	for range 10_000 {
		s.loop.RunAt(timer.Timestamp(deadline.Add(1)), func() {})
	}
	for deadline.Sub(alarm) < time.Second {
		alarm = check.Receive(t, "an earlier alarm", alarms)
	}
}

// A caller can find the loop asleep, and then be held up until after Close. The
// public calls leave no way to stage that, so this test plays the caller's last
// step itself.
//
// Guarantee 10.
func TestALateWakeUpWritesToNoReusedDescriptor(t *testing.T) {
	old, err := newPoller()
	check.OK(t, err)
	number := old.(*epoll).eventFD
	check.OK(t, old.close())
	heir, err := newPoller()
	check.OK(t, err)
	defer func() { check.OK(t, heir.close()) }()
	check.Equal(t, "the heir's eventfd", number, heir.(*epoll).eventFD)

	old.unblock()
	old.unpark()
	check.OK(t, unix.SetNonblock(number, true))
	_, err = unix.Read(number, make([]byte, 8))
	check.Error(t, unix.EAGAIN.Error(), err)
}

// Otherwise a descriptor would outlast Close. A full eventfd holds the write up.
//
// Guarantee 10.
func TestReleaseWaitsForAWakeUpThatIsBeingWritten(t *testing.T) {
	p, err := newPoller()
	check.OK(t, err)
	fd, err := unix.Dup(p.(*epoll).eventFD)
	check.OK(t, err)
	defer func() { check.OK(t, unix.Close(fd)) }()
	count := binary.NativeEndian.AppendUint64(nil, math.MaxUint64-1)
	_, err = unix.Write(fd, count)
	check.OK(t, err)
	go p.unblock()
	writing := regexp.MustCompile(`\[syscall[^\]]*\]:\n(?:.+\n)*?.*\(\*epoll\)\.unblock\(`)
	until(t, "the write", func() bool { return writing.Match(stacks(true)) })

	closed := make(chan error, 1)
	go func() { closed <- p.close() }()
	time.Sleep(10 * time.Millisecond)
	check.Equal(t, "close has returned", false, len(closed) > 0)
	_, err = unix.Read(fd, count)
	check.OK(t, err)
	check.OK(t, check.Receive(t, "close to return", closed))
}
