//go:build linux

package main

import (
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"time"

	"example.com/timerlab/final/timer"
)

// keeper gives each of a fixed number of clients the same timeout. A client that
// is touched too late starts again, as it does with Timer.Reset.
type keeper interface {
	add(i uint32)
	touch(i uint32)
}

// drop stands for closing client i. It is a variable so that, as in a server,
// a callback must hold on to its client.
var drop = func(uint32) {}

var keepers = map[string]func(n int, timeout time.Duration) keeper{
	nameIdle: func(n int, timeout time.Duration) keeper {
		return &idleKeeper{timer.NewIdleSet(runningLoop(), timeout, drop), make([]*timer.Idle[uint32], n)}
	},
	nameReset: func(n int, timeout time.Duration) keeper {
		return &loopKeeper{runningLoop(), timeout, make([]timer.ID, n)}
	},
	nameTimer: func(n int, timeout time.Duration) keeper {
		return &timerKeeper{runningLoop(), timeout, make([]*timer.Timer, n)}
	},
	nameTime: func(n int, timeout time.Duration) keeper { return &timeKeeper{timeout, make([]*time.Timer, n)} },
	nameSeen: func(n int, timeout time.Duration) keeper {
		return &seenKeeper{timeout, time.Now(), make([]*seenClient, n)}
	},
}

type idleKeeper struct {
	set     *timer.IdleSet[uint32]
	members []*timer.Idle[uint32]
}

func (k *idleKeeper) add(i uint32) { k.members[i] = k.set.Add(i) }

func (k *idleKeeper) touch(i uint32) {
	if !k.members[i].Touch() {
		k.add(i)
	}
}

type loopKeeper struct {
	timer.Scheduler
	timeout time.Duration
	ids     []timer.ID
}

func (k *loopKeeper) add(i uint32) { k.ids[i] = k.RunAfter(k.timeout, func() { drop(i) }) }

func (k *loopKeeper) touch(i uint32) {
	if !k.Reset(k.ids[i], k.timeout) {
		k.add(i)
	}
}

type timerKeeper struct {
	s       timer.Scheduler
	timeout time.Duration
	timers  []*timer.Timer
}

func (k *timerKeeper) add(i uint32) {
	k.timers[i] = timer.NewTimer(k.s, func() { drop(i) })
	k.touch(i)
}

func (k *timerKeeper) touch(i uint32) { k.timers[i].Reset(k.timeout) }

type timeKeeper struct {
	timeout time.Duration
	timers  []*time.Timer
}

func (k *timeKeeper) add(i uint32)   { k.timers[i] = time.AfterFunc(k.timeout, func() { drop(i) }) }
func (k *timeKeeper) touch(i uint32) { k.timers[i].Reset(k.timeout) }

// seenKeeper is the usual way to avoid Timer.Reset: store the time, and let the
// timer, when it fires, set itself again for what is left.
type seenKeeper struct {
	timeout time.Duration
	start   time.Time
	clients []*seenClient
}

type seenClient struct {
	seen  atomic.Int64 // since start
	timer atomic.Pointer[time.Timer]
}

func (k *seenKeeper) add(i uint32) {
	c := new(seenClient)
	k.clients[i] = c
	k.touch(i)
	c.timer.Store(time.AfterFunc(k.timeout, func() {
		left := time.Duration(c.seen.Load()) + k.timeout - time.Since(k.start)
		if left <= 0 {
			drop(i)
			left = k.timeout
		}
		if t := c.timer.Load(); t != nil {
			t.Reset(left)
		}
	}))
}

func (k *seenKeeper) touch(i uint32) { k.clients[i].seen.Store(int64(time.Since(k.start))) }

func filledKeeper(name string, n int, timeout time.Duration) keeper {
	k := keepers[name](n, timeout)
	for i := range uint32(n) {
		k.add(i)
	}
	return k
}

// keepAlive pushes back the timeout of a random client, as fast as it can.
func keepAlive(name string, n int, timeout time.Duration, goroutines int) []float64 {
	// Only libev uses the delays. Its clock stands still, so they must grow.
	s := newScript(ascendingFrom(timeout), n, scaled(operations))
	if name == nameLibev {
		return libev("move", s)
	}
	k := filledKeeper(name, n, timeout)
	if name == nameIdle { // Let a slice end, or no Touch would have anything to write.
		time.Sleep(scaled(timeout / 60))
	}
	return s.timeShared(goroutines, func(part script) {
		for _, pick := range part.picks {
			k.touch(pick)
		}
	})
}

// steady returns the process's CPU time for a keep-alive, at 2,000,000 a second
// for three timeouts. So it counts the work that an entrant puts off.
func steady(name string, n int, timeout time.Duration) []float64 {
	const burst, gap = 20_000, 10 * time.Millisecond
	// Taking turns, in a random order, lets no client go idle.
	order := rand.New(rand.NewPCG(*seed, 0)).Perm(n)
	k := filledKeeper(name, n, timeout)
	bursts := scaled(int(3 * timeout / gap))
	next := 0
	runtime.GC()
	start := time.Now()
	before := cpuTime()
	for b := range bursts {
		for range burst {
			k.touch(uint32(order[next]))
			next++
			if next == n {
				next = 0
			}
		}
		time.Sleep(time.Until(start.Add(time.Duration(b+1) * gap)))
	}
	return []float64{float64(cpuTime()-before) / float64(bursts*burst)}
}

// keeperMemory returns the heap bytes of a client's timeout, with its handle.
func keeperMemory(name string, _ pattern, n int) []float64 {
	before := settledHeap()
	k := filledKeeper(name, n, time.Minute)
	full := settledHeap()
	runtime.KeepAlive(k)
	return []float64{float64(full.HeapAlloc-before.HeapAlloc) / float64(n)}
}
