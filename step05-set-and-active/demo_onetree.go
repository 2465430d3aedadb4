package main

import (
	"cmp"

	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/stage"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step05-set-and-active/timerset"
	"example.com/timerlab/step05-set-and-active/tree"
)

// byTimeAlone is the obvious order for timers, and the wrong one.
func byTimeAlone(a, b timerset.Entry) int { return cmp.Compare(a.Expiration, b.Expiration) }

// oneTree is a queue that tries to get by with a single container. A tree can
// only be searched by its key, so the key is what it gives out for cancelling.
func oneTree(compare func(a, b timerset.Entry) int) func(*play.Player) play.Queue {
	return func(p *play.Player) play.Queue {
		s := numbered()
		timers := tree.New(compare)
		var expired []*timer.Timer
		rearm := func() error {
			if first, ok := timers.Min(); ok {
				return s.Alarm.Reset(first.Expiration)
			}
			return nil
		}
		insert := func(t *timer.Timer) {
			if !timers.Insert(timerset.EntryOf(t)) {
				p.Say("the tree has an equal key already")
			}
		}
		add := func(t *timer.Timer) (cancel func()) {
			key := timerset.EntryOf(t)
			shown := s.Items([]*timer.Timer{t})[0]
			insert(t)
			stage.Must(rearm())
			return func() {
				p.Say("the owner looks for the key of the add, (%s, %s)", shown.Detail, shown.ID)
				timers.Delete(key)
			}
		}
		handleRead := func() error {
			stage.Must(s.Alarm.Read())
			now := s.Clock.Now()
			for _, e := range timers.TakeBefore(timerset.Entry{Expiration: now + 1}) {
				expired = append(expired, e.Timer)
			}
			for _, t := range expired {
				t.Run()
			}
			for _, t := range expired {
				if t.Repeat() {
					t.Restart(now)
					insert(t)
				}
			}
			expired = nil
			return rearm()
		}
		return s.Queue(add, handleRead, func() []trace.Box {
			var waiting []*timer.Timer
			for e := range timers.All() {
				waiting = append(waiting, e.Timer)
			}
			return []trace.Box{s.Timers(waiting), s.Expired(expired)}
		})
	}
}
