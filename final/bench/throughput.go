//go:build linux

package main

import (
	"log"
	"runtime"
	"slices"
	"sync/atomic"
	"time"
)

// scriptFor gives the slow entrants fewer operations, and sorts the list's first
// timers, which it could otherwise not take in within hours.
func scriptFor(name string, p pattern, n, operations int) script {
	switch name {
	case nameList:
		s := newScript(p, n, min(operations, 20_000_000/n))
		slices.Sort(s.delays[:n])
		return s
	case nameTree, nameSylar:
		operations /= 10
	}
	return newScript(p, n, operations)
}

const operations = 2_000_000

func filled(name string, s script) timers {
	t := libraries[name](s.timers)
	s.fill(t, nothing)
	return t
}

// churn cancels a random timer and adds another.
func churn(name string, p pattern, n int) []float64 {
	s := scriptFor(name, p, n, scaled(operations))
	if name == nameLibev {
		return libev("churn", s)
	}
	t := filled(name, s)
	return perOperation(len(s.picks), func() { s.churn(t) })
}

func (s script) churn(t timers) {
	delays := s.delays[s.timers:]
	for i, pick := range s.picks {
		t.replace(pick, delays[i])
	}
}

// churnTwice is churn from two goroutines, each on half of the timers.
func churnTwice(name string, p pattern, n int) []float64 {
	s := newScript(p, n, scaled(operations))
	t := filled(name, s)
	return s.timeShared(2, func(half script) { half.churn(t) })
}

// move gives a random timer a new deadline.
func move(name string, p pattern, n int) []float64 {
	s := scriptFor(name, p, n, scaled(operations))
	if name == nameLibev {
		return libev("move", s)
	}
	t := filled(name, s)
	delays := s.delays[n:]
	return perOperation(len(s.picks), func() {
		for i, pick := range s.picks {
			t.move(pick, delays[i])
		}
	})
}

// expire runs every timer, in one pass.
func expire(name string, p pattern, n int) []float64 {
	s := scriptFor(name, p, n, 0)
	if name == nameLibev {
		return libev("expire", s)
	}
	t := libraries[name](n).(expirer)
	fired := 0
	s.fill(t, func() { fired++ })
	cost := perOperation(n, t.expireAll)
	if fired != n {
		log.Fatalf("%d of %d timers fired", fired, n)
	}
	return cost
}

// lifetime returns the CPU time from add to callback, for timers that fall due
// within 200 ms, after 500 ms.
func lifetime(name string, _ pattern, n int) []float64 {
	s := newScript(pattern{delay: between(500*time.Millisecond, 700*time.Millisecond)}, n, 0)
	t := libraries[name](n)
	done := make(chan struct{})
	var fired atomic.Int64
	runtime.GC()
	start := cpuTime()
	s.fill(t, func() {
		if fired.Add(1) == int64(n) {
			close(done)
		}
	})
	<-done
	return []float64{float64(cpuTime()-start) / float64(n)}
}

// memory returns the heap bytes of a pending timer with its handle, and the
// allocations of a cancel and an add.
func memory(name string, p pattern, n int) []float64 {
	s := scriptFor(name, p, n, scaled(operations/10))
	before := settledHeap()
	t := filled(name, s)
	full := settledHeap()
	s.churn(t)
	after := settledHeap()
	runtime.KeepAlive(t)
	return []float64{
		float64(full.HeapAlloc-before.HeapAlloc) / float64(n),
		float64(after.Mallocs-full.Mallocs) / float64(len(s.picks)),
	}
}
