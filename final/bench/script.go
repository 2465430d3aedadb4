//go:build linux

package main

import (
	"math/rand/v2"
	"sync"
	"time"
)

// pattern gives the delay of the i-th timer of a run.
type pattern struct {
	name  string
	delay func(i int, rng *rand.Rand) time.Duration
}

func between(low, high time.Duration) func(int, *rand.Rand) time.Duration {
	return func(_ int, rng *rand.Rand) time.Duration { return low + time.Duration(rng.Int64N(int64(high-low))) }
}

func ascendingFrom(first time.Duration) pattern {
	return pattern{"ascending", func(i int, _ *rand.Rand) time.Duration { return first + time.Duration(i)*time.Microsecond }}
}

var (
	random   = pattern{"random", between(30*time.Second, 90*time.Second)}
	allEqual = pattern{"all equal", func(int, *rand.Rand) time.Duration { return time.Minute }}
	patterns = []pattern{
		allEqual,
		ascendingFrom(time.Minute),
		{"descending", func(i int, _ *rand.Rand) time.Duration { return time.Minute - time.Duration(i)*time.Microsecond }},
		{"µs and days", func(i int, rng *rand.Rand) time.Duration {
			if rng.IntN(2) == 0 {
				return between(time.Microsecond, time.Millisecond)(i, rng)
			}
			return between(24*time.Hour, 30*24*time.Hour)(i, rng)
		}},
	}
)

// script is a run's input, drawn before the clock starts and the same for every
// entrant. Operation i acts on timer picks[i], with delays[timers+i].
type script struct {
	timers int
	delays []time.Duration
	picks  []uint32
}

func newScript(p pattern, timers, operations int) script {
	rng := rand.New(rand.NewPCG(*seed, uint64(timers)))
	s := script{timers, make([]time.Duration, timers+operations), make([]uint32, operations)}
	for i := range s.delays {
		s.delays[i] = p.delay(i, rng)
	}
	for i := range s.picks {
		s.picks[i] = rng.Uint32N(uint32(timers))
	}
	return s
}

func (s script) fill(t timers, fn func()) {
	for i, d := range s.delays[:s.timers] {
		t.add(uint32(i), d, fn)
	}
}

// timeShared returns the cost of an operation when several goroutines do the
// work, each with its part of the operations and its own part of the timers.
func (s script) timeShared(goroutines int, work func(part script)) []float64 {
	parts := make([]script, goroutines)
	each := len(s.picks) / goroutines
	for g := range parts {
		parts[g] = script{s.timers, s.delays[g*each:], s.picks[g*each:][:each]}
		for i, pick := range parts[g].picks {
			parts[g].picks[i] = pick/uint32(goroutines) + uint32(g*s.timers/goroutines)
		}
	}
	return perOperation(goroutines*each, func() {
		var all sync.WaitGroup
		for _, part := range parts {
			all.Go(func() { work(part) })
		}
		all.Wait()
	})
}
