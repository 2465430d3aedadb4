//go:build linux

package main

import (
	"context"
	"time"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/timer"
)

// timers is a timer library with a handle for each of a fixed number of timers.
// Each Go entrant pays for one call through it an operation; libev pays for none.
type timers interface {
	add(i uint32, d time.Duration, fn func())
	replace(i uint32, d time.Duration) // cancel, and add another
	move(i uint32, d time.Duration)
}

// expirer is timers whose clock the benchmark can move.
type expirer interface {
	timers
	expireAll()
}

// pastAll is longer than any pattern's delay.
const pastAll = 31 * 24 * time.Hour

// The entrants' names, which head the tables' columns.
const (
	nameTime    = "package time"
	nameLoop    = "Loop"
	nameManager = "Manager"
	nameAuto    = "WithAutoRun"
	nameTimer   = "Timer"
	nameQueue   = "Queue"
	nameLibev   = "libev"
	nameList    = "step 04 list"
	nameTree    = "step 06 tree"
	nameSylar   = "step 09 manager"
	nameSpin    = "Loop, spinning"
	nameTimerfd = "bare timerfd"

	nameGoroutines = "goroutines"
	nameIdle       = "IdleSet"
	nameReset      = "Loop.Reset"
	nameSeen       = "last seen"
	nameDeadline   = "SetReadDeadline"
	nameNone       = "no timeout"
)

var libraries = map[string]func(n int) timers{
	nameTime:    func(n int) timers { return make(runtimeTimers, n) },
	nameLoop:    func(n int) timers { return newScheduled(runningLoop(), n) },
	nameSpin:    func(n int) timers { return newScheduled(runningLoop(eventloop.WithSpin(100*time.Microsecond)), n) },
	nameManager: func(n int) timers { return newScheduled(runningManager(), n) },
	nameAuto:    func(n int) timers { return newScheduled(timer.NewManager(timer.WithAutoRun()), n) },
	nameTimer:   func(n int) timers { return reusable{runningLoop(), make([]*timer.Timer, n)} },
	nameQueue:   func(n int) timers { return newQueued(n) },
	nameList:    newList,
	nameTree:    newTree,
	nameSylar:   newSylar,
}

type runtimeTimers []*time.Timer

func (r runtimeTimers) add(i uint32, d time.Duration, fn func()) { r[i] = time.AfterFunc(d, fn) }
func (r runtimeTimers) move(i uint32, d time.Duration)           { r[i].Reset(d) }

func (r runtimeTimers) replace(i uint32, d time.Duration) {
	r[i].Stop()
	r[i] = time.AfterFunc(d, nothing)
}

// scheduled calls through timer.Scheduler, as code that can be tested does.
type scheduled struct {
	timer.Scheduler
	ids []timer.ID
}

func newScheduled(s timer.Scheduler, n int) *scheduled { return &scheduled{s, make([]timer.ID, n)} }

func (s *scheduled) add(i uint32, d time.Duration, fn func()) { s.ids[i] = s.RunAfter(d, fn) }
func (s *scheduled) move(i uint32, d time.Duration)           { s.Reset(s.ids[i], d) }

func (s *scheduled) replace(i uint32, d time.Duration) {
	s.Cancel(s.ids[i])
	s.ids[i] = s.RunAfter(d, nothing)
}

// reusable keeps each Timer for life.
type reusable struct {
	s      timer.Scheduler
	timers []*timer.Timer
}

func (r reusable) add(i uint32, d time.Duration, fn func()) {
	r.timers[i] = timer.NewTimer(r.s, fn)
	r.timers[i].Reset(d)
}

func (r reusable) move(i uint32, d time.Duration) { r.timers[i].Reset(d) }

func (r reusable) replace(i uint32, d time.Duration) {
	r.timers[i].Stop()
	r.timers[i].Reset(d)
}

// runningLoop returns a loop that runs until the sample's process ends.
func runningLoop(options ...eventloop.Option) *eventloop.Loop {
	loop := get(eventloop.New(options...))
	go func() { must(loop.Run(context.Background())) }()
	started := make(chan struct{})
	loop.QueueInLoop(func() { close(started) })
	<-started
	return loop
}

func runningManager() *timer.Manager {
	m := timer.NewManager()
	go func() { must(m.Run(context.Background())) }()
	return m
}

// queued measures delays from one reading of the clock, as libev does.
type queued struct {
	*timer.Queue
	now timer.Timestamp
	ids []timer.ID
}

func newQueued(n int) *queued {
	q := &queued{timer.NewQueue(), timer.Now(), make([]timer.ID, n)}
	q.RunExpired(q.now)
	return q
}

func (q *queued) add(i uint32, d time.Duration, fn func()) { q.ids[i] = q.Add(q.now.Add(d), 0, fn) }
func (q *queued) move(i uint32, d time.Duration)           { q.ResetAt(q.ids[i], q.now.Add(d)) }
func (q *queued) expireAll()                               { q.RunExpired(q.now.Add(pastAll)) }

func (q *queued) replace(i uint32, d time.Duration) {
	q.Cancel(q.ids[i])
	q.ids[i] = q.Add(q.now.Add(d), 0, nothing)
}
