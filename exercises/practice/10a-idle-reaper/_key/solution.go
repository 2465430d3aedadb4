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

	mu    sync.Locker
	conns map[int]*conn // guarded by mu, as are their fields
}

type conn struct {
	deadline timer.Timestamp
	timer    timer.ID // due at the deadline, or before it
}

// New returns a reaper with no connections. idle is positive.
func New(s timer.Scheduler, mu sync.Locker, idle time.Duration, drop func(id int)) *Reaper {
	return &Reaper{scheduler: s, idle: idle, drop: drop, mu: mu, conns: map[int]*conn{}}
}

// Open starts watching a connection.
func (r *Reaper) Open(id int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.forget(id)
	c := &conn{deadline: r.scheduler.Now().Add(r.idle)}
	r.conns[id] = c
	r.watch(id, c)
}

// Touch says that a connection has been heard from.
func (r *Reaper) Touch(id int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	c, open := r.conns[id]
	if open {
		c.deadline = r.scheduler.Now().Add(r.idle)
	}
	return open
}

// Close stops watching a connection.
func (r *Reaper) Close(id int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.forget(id)
}

// forget reports whether id was open. The caller holds mu.
func (r *Reaper) forget(id int) bool {
	c, open := r.conns[id]
	if open {
		r.scheduler.Cancel(c.timer)
		delete(r.conns, id)
	}
	return open
}

// watch has c looked at when its present deadline comes. The caller holds mu.
func (r *Reaper) watch(id int, c *conn) {
	c.timer = r.scheduler.RunAt(c.deadline, func() {
		if r.expire(id, c) {
			r.drop(id)
		}
	})
}

// expire forgets c, and reports true, if it is still open and is really idle.
func (r *Reaper) expire(id int, c *conn) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.conns[id] != c {
		return false
	}
	if r.scheduler.Now().Before(c.deadline) {
		r.watch(id, c)
		return false
	}
	return r.forget(id)
}
