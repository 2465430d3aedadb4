//go:build linux

package main

import (
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step04-sorted-list/listqueue"
	"example.com/timerlab/step05-set-and-active/timerset"
	"example.com/timerlab/step06-cancel-during-callback/cancelqueue"
	"example.com/timerlab/step09-sylar-manager/manager"
)

// The course's own designs run on the manual clock, so they too make no system call.

type stepQueue interface {
	Add(*timer.Timer) error
	HandleRead() error
}

type muduoStyle struct {
	clock   *clock.Manual
	queue   stepQueue
	remove  func(*timer.Timer)
	handles []*timer.Timer
}

func newList(n int) timers {
	c := clock.NewManual()
	q := listqueue.New(c, alarm.NewManual(c))
	return &muduoStyle{c, q, func(t *timer.Timer) { q.Remove(t) }, make([]*timer.Timer, n)}
}

func newTree(n int) timers {
	c := clock.NewManual()
	q := cancelqueue.New(c, alarm.NewManual(c))
	return &muduoStyle{c, q, func(t *timer.Timer) { q.Cancel(timerset.IDOf(t)) }, make([]*timer.Timer, n)}
}

func (m *muduoStyle) add(i uint32, d time.Duration, fn func()) {
	m.handles[i] = timer.New(fn, clock.Start.Add(d), 0)
	must(m.queue.Add(m.handles[i]))
}

// move has no better way: muduo cannot move a timer.
func (m *muduoStyle) move(i uint32, d time.Duration) { m.replace(i, d) }

func (m *muduoStyle) replace(i uint32, d time.Duration) {
	m.remove(m.handles[i])
	m.add(i, d, nothing)
}

func (m *muduoStyle) expireAll() {
	m.clock.Advance(pastAll)
	must(m.queue.HandleRead())
}

type sylarStyle struct {
	clock   *clock.Manual
	manager *manager.Manager
	handles []*manager.Timer
}

func newSylar(n int) timers {
	c := clock.NewManual()
	return &sylarStyle{c, manager.New(c, nothing), make([]*manager.Timer, n)}
}

func (s *sylarStyle) add(i uint32, d time.Duration, fn func()) {
	s.handles[i] = s.manager.AddTimer(d, fn, false)
}

func (s *sylarStyle) replace(i uint32, d time.Duration) {
	s.handles[i].Cancel()
	s.add(i, d, nothing)
}

func (s *sylarStyle) move(i uint32, d time.Duration) { s.handles[i].Reset(d, true) }

func (s *sylarStyle) expireAll() {
	s.clock.Advance(pastAll)
	for _, fn := range s.manager.ListExpiredCallbacks() {
		fn()
	}
}
