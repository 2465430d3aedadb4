package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/timerlab/final/timer"
)

type event struct {
	at   time.Duration
	what string
}

type timeline []event

func (t timeline) String() string {
	var lines strings.Builder
	for _, e := range t {
		fmt.Fprintf(&lines, "%7.2f ms  %s\n", float64(e.at)/float64(time.Millisecond), e.what)
	}
	return lines.String()
}

// story is the part of the tour that any Scheduler can play. Only callbacks
// change it, and they run one at a time, so it needs no lock.
type story struct {
	timers timer.Scheduler
	beat   time.Duration
	start  timer.Timestamp
	events timeline // printed afterwards, because a write can block
	open   int      // threads of the story that have yet to end
	stop   func()   // called when the last has
}

func newStory(timers timer.Scheduler, beat time.Duration, stop func()) *story {
	return &story{timers: timers, beat: beat, start: timers.Now(), stop: stop}
}

func (s *story) say(format string, args ...any) {
	s.events = append(s.events, event{s.timers.Now().Sub(s.start), fmt.Sprintf(format, args...)})
}

// end closes one thread of the story.
func (s *story) end() {
	s.open--
	if s.open == 0 {
		s.stop()
	}
}

// begin starts a repeater, a timer that is moved, and another goroutine, which
// has hop bring a call to where the callbacks run.
func (s *story) begin(hop func(func())) {
	s.open += 3
	ticks := 0
	s.timers.RunTicks(s.beat, func(int) (again bool) {
		ticks++
		if ticks < 3 {
			s.say("tick %d of a %v repeater", ticks, s.beat)
			return true
		}
		s.say("tick %d, and the repeater stops itself", ticks)
		s.end()
		return false
	})
	distant := s.timers.RunAfter(time.Hour, func() {
		s.say("the moved timer fires")
		s.end()
	})
	go func() {
		time.Sleep(s.beat * 5 / 2)
		hop(func() {
			s.say("a call from another goroutine moves a timer from 1h to %v: %t", s.beat, s.timers.Reset(distant, s.beat))
			s.end()
		})
	}()
}

func storyOnManager(beat time.Duration) (timeline, error) {
	m := timer.NewManager()
	s := newStory(m, beat, func() { _ = m.Close() })
	s.begin(func(call func()) { m.RunAfter(0, call) })
	err := m.Run(context.Background())
	return s.events, err
}
