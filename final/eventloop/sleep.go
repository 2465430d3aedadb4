package eventloop

import (
	"time"

	"example.com/timerlab/final/internal/core"
)

// A goroutine can sleep in two ways, and the loop uses both.
//
// Parked in the runtime's poller, it gives up its processor (its P). Goroutines
// that its callbacks woke run at once, and another goroutine can wake it with no
// system call. But while every P is busy, the runtime polls only each 10 ms.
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

// The values of Loop.state.
//
//	woken ──look──▶ looking ──sleep──▶ parked or blocked
//	  ▲                │                      │
//	  └──────wake──────┴──────────────────────┘
const (
	woken   int32 = iota // the loop will look for work again before it sleeps
	looking              // it has begun to look, and may miss work that is added now
	parked               // it is asleep in the runtime's poller, or about to be
	blocked              // it is asleep in epoll_wait, or about to be
)

// wake makes the loop look for work again. Callers add their work first. Only a
// loop that sleeps costs more than an atomic step, and only for the first caller.
//
// No wake-up is lost. If it comes before the loop says that it is looking, the
// look finds the work. If it comes later, the loop either fails to move on from
// looking, and stays awake, or has already said how to wake it.
func (l *Loop) wake() {
	if l.state.Load() == woken {
		return // The usual case on a busy loop, and cheaper than a Swap.
	}
	was := l.state.Swap(woken)
	switch was {
	case parked:
		l.poller.unpark()
	case blocked:
		l.poller.unblock()
	}
}

// sleep waits until alarm, until a Channel is ready, or until wake. It may
// return sooner.
func (l *Loop) sleep(now, alarm core.Time) error {
	if err := l.poller.arm(alarm); err != nil {
		return err
	}
	how := parked
	if wait := alarm.Sub(now); wait < shortSleep && now.Before(l.blockUntil) {
		how = blocked
	}
	undisturbed := l.state.CompareAndSwap(looking, how)
	if !undisturbed {
		return nil
	}
	defer l.state.Store(woken)
	if how == blocked {
		return l.poller.block()
	}
	l.alarm = alarm
	err := l.poller.park(l.parkDone)
	now = core.Now()
	l.pollTime.Store(now) // After unpark, the last poll may be long ago.
	if now.Sub(alarm) > tooLate {
		l.blockUntil = now.Add(blockFor)
	}
	return err
}

// pollForWork polls for a parked loop, and reports whether its sleep is over.
func (l *Loop) pollForWork(uintptr) bool {
	l.poll()
	return len(l.turn.ready) > 0 || !l.turn.polledAt.Before(l.alarm) || l.turn.pollErr != nil
}
