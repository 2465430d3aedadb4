package eventloop

import (
	"runtime"
	"time"

	"example.com/timerlab/final/internal/core"
)

// A goroutine can sleep in two ways, and the loop uses both.
//
// Parked in the runtime's poller, it gives up its processor (its P). Goroutines
// that its callbacks woke run at once, and a wake-up takes about half the CPU
// time. But while every P is busy, the runtime polls only each 10 ms.
//
// Blocked in epoll_wait, it keeps its P through a short sleep and wakes on time
// however busy the others are. But nobody else can use that P meanwhile.
//
// So the loop parks, and when that makes it late, it blocks through its short
// sleeps for a while.
const (
	tooLate    = time.Millisecond
	shortSleep = 2 * time.Millisecond
	blockFor   = 100 * time.Millisecond
)

// poll returns the descriptors' events, and the time. An idle loop first sleeps
// until there are some, until alarm, or until it is woken.
func (l *Loop) poll(idle bool, alarm core.Time) (events []event, now core.Time, err error) {
	now = core.Now()
	wait := alarm.Sub(now)
	sleep := idle && wait > 0
	if !sleep {
		l.asleep.Store(false)
	} else if err := l.poller.arm(alarm); err != nil {
		return nil, now, err
	}
	if !sleep || wait < shortSleep && now.Compare(l.blockUntil) < 0 {
		events, err = l.poller.wait(sleep)
		return events, core.Now(), err
	}

	// The thread that wakes can carry on as the loop, if the loop is not tied
	// to another.
	l.unlockThread()
	events, err = l.poller.park()
	l.lockThread()
	if now = core.Now(); now.Sub(alarm) > tooLate {
		l.blockUntil = now.Add(blockFor)
	}
	return events, now, err
}

// lockThread gives the loop an identity. Go has no goroutine IDs, but no other
// goroutine runs on a thread that one has locked.
func (l *Loop) lockThread() {
	runtime.LockOSThread()
	l.thread.Store(threadID())
}

func (l *Loop) unlockThread() {
	l.thread.Store(0)
	runtime.UnlockOSThread()
}

// InLoop reports whether the caller is the goroutine that is in Run.
func (l *Loop) InLoop() bool {
	if l.thread.Load() == 0 {
		return false
	}
	// The loop changes threads, so the caller must not while it compares: the
	// loop could take over the thread that the caller had just left.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return threadID() == l.thread.Load()
}
