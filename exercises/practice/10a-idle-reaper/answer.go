// Package reaper drops connections that have been silent for too long.
package reaper

import (
	"sync"
	"time"

	"example.com/timerlab/final/timer"
)

// A Reaper watches connections, which it knows by id. Any goroutine may use it.
type Reaper struct {
	scheduler timer.Scheduler
	idle      time.Duration
	drop      func(id int)

	mu sync.Locker
	// TODO: the open connections, guarded by mu.
}

// New returns a reaper with no connections. idle is positive.
func New(s timer.Scheduler, mu sync.Locker, idle time.Duration, drop func(id int)) *Reaper {
	return &Reaper{scheduler: s, idle: idle, drop: drop, mu: mu}
}

// Open starts watching a connection.
func (r *Reaper) Open(id int) {
	// TODO
}

// Touch says that a connection has been heard from.
func (r *Reaper) Touch(id int) bool {
	// TODO
	return false
}

// Close stops watching a connection.
func (r *Reaper) Close(id int) bool {
	// TODO
	return false
}
