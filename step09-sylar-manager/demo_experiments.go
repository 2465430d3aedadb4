package main

import (
	"runtime"
	"time"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/.kit/stage"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step05-set-and-active/timerset"
	"example.com/timerlab/step06-cancel-during-callback/cancelqueue"
	"example.com/timerlab/step09-sylar-manager/manager"
)

func nothing() {}

// keepAlives has clients take turns to send messages, each of which pushes back
// the sender's idle timeout.
func keepAlives(clients, messages int) demo.Part {
	return func(p *demo.Printer) error {
		p.Title("The price of a keep-alive")
		p.Linef("%d clients send %d messages in all", clients, messages)
		c := clock.NewManual()
		var keepAlive func(client int) (newTimer bool)
		row := func(name string, start func()) {
			created := 0
			prepare := func() {
				created = 0
				start()
			}
			each := demo.Mean(messages, prepare, func() {
				for i := range messages {
					c.Advance(time.Microsecond)
					if keepAlive(i % clients) {
						created++
					}
				}
			})
			p.Linef("%-15s %6d timers created, %s a message", name, created, demo.About(each))
		}

		row("cancel and add", func() {
			q := cancelqueue.New(c, alarm.NewManual(c))
			ids := make([]timerset.ID, clients)
			keepAlive = func(i int) bool {
				q.Cancel(ids[i])
				t := timer.New(nothing, c.Now().Add(time.Minute), 0)
				ids[i] = timerset.IDOf(t)
				stage.Must(q.Add(t))
				return true
			}
		})
		row("Refresh", func() {
			m := manager.New(c, nothing)
			handles := make([]*manager.Timer, clients)
			keepAlive = func(i int) bool {
				if handles[i] != nil && handles[i].Refresh() {
					return false
				}
				handles[i] = m.AddTimer(time.Minute, nothing, false)
				return true
			}
		})
		return nil
	}
}

// runExpired runs what is due, and returns how many callbacks that was.
func runExpired(m *manager.Manager) int {
	callbacks := m.ListExpiredCallbacks()
	for _, callback := range callbacks {
		callback()
	}
	return len(callbacks)
}

// A session is what the condition timers are tied to.
type session struct {
	user  string
	pings int
}

func weakTraps(p *demo.Printer) error {
	p.Title("When is an object gone?")
	try := func(name string, collect, capture bool) {
		c := clock.NewManual()
		m := manager.New(c, nothing)
		s := &session{user: "alice"}
		ran := false
		callback := func(*session) { ran = true }
		if capture {
			callback = func(*session) {
				ran = true
				s.pings++
			}
		}
		manager.AddConditionTimer(m, ms, callback, s, false)
		// From here on, this function has no use for s.
		if collect {
			runtime.GC()
		}
		c.Advance(ms)
		runExpired(m)
		p.Linef("%-50s callback runs: %v", name, ran)
	}
	runtime.GC() // so that none is due to start by itself during the first try
	try("dropped, but not yet collected", false, false)
	try("dropped and collected", true, false)
	try("the same, but the callback captures the object", true, true)
	return nil
}

func clockSetBack(p *demo.Printer) error {
	p.Title("A wall clock is set")
	p.Linef("A timer is 5s away. The date is changed 1s later. When does it run?")
	p.Linef("%-16s %14s %14s", "the date is", "sylar's rule", "this manager")
	for _, change := range []struct {
		name string
		jump time.Duration
	}{{"set back 10s", -10 * time.Second}, {"set back 2h", -2 * time.Hour}, {"set forward 2h", 2 * time.Hour}} {
		p.Linef("%-16s %14v %14v", change.name, firesAfter(change.jump, sylarsRule), firesAfter(change.jump, managersRule))
	}
	return nil
}

// A rule starts a timer on c, and returns the check for whether it has fired.
type rule func(c clock.Clock, delay time.Duration) (fired func() bool)

// sylarsRule ignores a step back of up to an hour, and takes a larger one to mean
// that every timer is due.
func sylarsRule(c clock.Clock, delay time.Duration) func() bool {
	previous := c.Now()
	deadline := previous.Add(delay)
	return func() bool {
		now := c.Now()
		rollover := previous.Sub(now) > time.Hour
		previous = now
		return rollover || now >= deadline
	}
}

func managersRule(c clock.Clock, delay time.Duration) func() bool {
	m := manager.New(c, nothing)
	m.AddTimer(delay, nothing, false)
	return func() bool { return runExpired(m) > 0 }
}

// firesAfter checks a timer once a second, and just after the jump.
func firesAfter(jump time.Duration, start rule) time.Duration {
	steady := clock.NewManual()
	wall := clock.NewWall(steady)
	fired := start(wall, 5*time.Second)
	for !fired() {
		if steady.Elapsed() == time.Second && jump != 0 {
			wall.Jump(jump)
			jump = 0
		} else {
			steady.Advance(time.Second)
		}
	}
	return steady.Elapsed()
}
