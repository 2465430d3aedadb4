// Package kernel plays a scene from steps 04 to 06 on a real timerfd.
package kernel

import (
	"time"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
)

// Queue is what the queues have in common.
type Queue interface {
	Add(*timer.Timer) error
	HandleRead() error
	Len() int
}

// A Script collects the timers of a scene. All their deadlines count from the
// same instant, so their order does not depend on how fast the machine is.
type Script struct {
	printer *demo.Printer
	begin   timestamp.Timestamp
	timers  []*timer.Timer
}

// Timer adds a timer that prints its label and the time, and then calls each of
// then.
func (s *Script) Timer(label string, due, interval time.Duration, then ...func()) *timer.Timer {
	t := timer.New(func() {
		s.Say(label)
		for _, f := range then {
			f()
		}
	}, s.begin.Add(due), interval)
	s.timers = append(s.timers, t)
	return t
}

// Say prints the time and what has happened.
func (s *Script) Say(what string) {
	s.printer.Linef("%8s  %s", demo.About(timestamp.Now().Sub(s.begin)), what)
}

// Play returns the part of a demo that makes a queue on a real alarm, adds the
// script's timers, and polls until the queue is empty.
func Play[Q Queue](newQueue func(clock.Clock, alarm.Alarm) Q, script func(Q, *Script)) demo.Part {
	return func(p *demo.Printer) error {
		p.Title("On the real kernel")
		return drive(func(a alarm.Alarm) (Queue, []*timer.Timer) {
			q := newQueue(clock.System{}, a)
			s := &Script{printer: p, begin: timestamp.Now()}
			script(q, s)
			return q, s.timers
		})
	}
}
