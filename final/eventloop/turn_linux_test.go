package eventloop_test

import (
	"testing"
	"time"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// Guarantee 2.
func TestATurnRunsIOThenTimersThenTasks(t *testing.T) {
	r := newRig(t)
	r.QueueInLoop(r.note("task"))
	r.RunAfter(0, r.note("timer"))
	r.watch(readable(t), eventloop.Readable, r.noteEvents)
	r.turns(1)
	r.ran("Readable", "timer", "task")
}

// Guarantee 14.
func TestPollTimeLiesBetweenADeadlineAndItsCallback(t *testing.T) {
	r := newRig(t)
	check.Equal(t, "PollTime before Run is unset", true, r.PollTime().IsZero())
	deadline := r.Now().Add(ms)
	r.RunAt(deadline, func() {
		polled := r.PollTime()
		if now := r.Now(); polled.Before(deadline) || polled.After(now) || r.PollTime() != polled {
			t.Errorf("PollTime is %v, want it fixed, from %v to %v", polled, deadline, now)
		}
		r.Quit()
	})
	r.run()
}

// Beside each kind of endless work, a timer leads to I/O, that to a task, and
// that to Quit from another goroutine.
//
// Guarantee 7.
func TestEndlessWorkHoldsUpNoTimerIOTaskOrQuit(t *testing.T) {
	for name, schedule := range map[string]func(*rig, func()){
		"task":  func(r *rig, fn func()) { r.QueueInLoop(fn) },
		"timer": func(r *rig, fn func()) { r.RunAfter(-day, fn) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			giveUp := r.Now().Add(patience)
			var again func()
			again = func() {
				if r.Now().After(giveUp) {
					t.Fatalf("the loop was starved after %v", r.log)
				}
				schedule(r, again)
			}
			for range crowd {
				again()
			}
			r.RunEvery(1, nothing)
			r.watch(readable(t), eventloop.Readable, ignore)

			readEnd, writeEnd := pipe(t)
			r.RunAfter(ms, func() { r.note("timer")(); send(t, writeEnd) })
			var channel *eventloop.Channel
			channel = r.watch(readEnd, eventloop.Readable, func(eventloop.Events) {
				r.note("I/O")()
				check.OK(t, channel.Remove())
				r.QueueInLoop(func() { r.note("task")(); go r.Quit() })
			})
			r.run()
			r.ran("timer", "I/O", "task")
		})
	}
}

// Guarantees 2 and 7.
func TestIOIsServedInTheMiddleOfALargeBatch(t *testing.T) {
	for name, schedule := range map[string]func(*rig, func()){
		"tasks":  func(r *rig, fn func()) { r.QueueInLoop(fn) },
		"timers": func(r *rig, fn func()) { r.RunAt(timer.Timestamp{}, fn) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			ran, servedMidway := 0, false
			for range crowd {
				schedule(r, func() {
					ran++
					if ran == crowd {
						r.Quit()
					}
				})
			}
			r.watch(readable(t), eventloop.Readable, func(eventloop.Events) { servedMidway = servedMidway || ran > 0 })
			r.run()
			check.Equal(t, "I/O was served midway", true, servedMidway)
		})
	}
}

// Guarantee 7.
func TestEndlessIOHoldsUpNoTimerTaskOrQuit(t *testing.T) {
	r := newRig(t)
	for _, fd := range duplicates(t, readable(t), manyDescriptors) {
		r.watch(fd, eventloop.Readable, ignore)
	}
	r.RunAfter(ms, func() { r.QueueInLoop(func() { go r.Quit() }) })
	r.run()
}

// Each descriptor has a timeout, which its callback cancels. The data comes in
// time, and then the loop stalls until every timeout is overdue.
//
// Guarantee 7.
func TestWhatWasReadyBeforeAPassIsServedBeforeIt(t *testing.T) {
	for name, stallIn := range map[string]func(r *rig, stall func()){
		"before Run": func(_ *rig, stall func()) { stall() },
		"in a task":  func(r *rig, stall func()) { r.QueueInLoop(stall) },
		"in a timer": func(r *rig, stall func()) { r.RunAfter(0, stall) },
		"in an I/O callback": func(r *rig, stall func()) {
			var channel *eventloop.Channel
			channel = r.watch(readable(r.t), eventloop.Readable, func(eventloop.Events) {
				check.OK(r.t, channel.Remove())
				stall()
			})
		},
		"in the middle of a long pass": func(r *rig, stall func()) {
			for i := range crowd {
				r.RunAfter(0, nothing)
				if i == crowd/2 {
					r.RunAfter(0, stall)
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			readEnd, writeEnd := pipe(t)
			var timeouts []timer.ID
			timedOut := 0
			for _, fd := range duplicates(t, readEnd, manyDescriptors) {
				id := r.RunAfter(day, func() { timedOut++ })
				r.watch(fd, eventloop.Readable, func(eventloop.Events) { r.Cancel(id) })
				timeouts = append(timeouts, id)
			}
			stallIn(r, func() {
				send(t, writeEnd)
				for _, id := range timeouts {
					r.Reset(id, ms)
				}
				r.RunAfter(ms, r.Quit)
				time.Sleep(2 * ms)
			})
			r.run()
			check.Equal(t, "timeouts with their data waiting", 0, timedOut)
		})
	}
}

// Beside a callback that panics at every chance, each kind of work gets its turns.
//
// Guarantees 7 and 9.
func TestACallbackThatAlwaysPanicsStarvesNothing(t *testing.T) {
	endless := map[string]func(*rig, func()){
		"I/O": func(r *rig, fn func()) {
			r.watch(readable(r.t), eventloop.Readable, func(eventloop.Events) { fn() })
		},
		"a repeater": func(r *rig, fn func()) { r.RunEvery(1, fn) },
		"a timer": func(r *rig, fn func()) {
			var again func()
			again = func() { r.RunAfter(-day, again); fn() }
			r.RunAfter(0, again)
		},
		"a task": func(r *rig, fn func()) {
			var again func()
			again = func() { r.QueueInLoop(again); fn() }
			r.QueueInLoop(again)
		},
	}
	for culprit, arrangeCulprit := range endless {
		for _, place := range []string{"first", "last"} {
			t.Run(culprit+", "+place, func(t *testing.T) {
				r := newRig(t)
				panics, runs := 0, map[string]int{}
				if place == "first" {
					arrangeCulprit(r, func() { panics++; boom() })
				}
				for name, arrange := range endless {
					arrange(r, func() {
						runs[name]++
						if runs[name] > crowd {
							t.Fatalf("%s has starved the callback that panics", name)
						}
					})
				}
				if place == "last" {
					arrangeCulprit(r, func() { panics++; boom() })
				}
				for panics < 20 {
					check.Panics(t, "boom", r.run)
				}
				for name := range endless {
					if runs[name] < 5 {
						t.Errorf("%s ran %d times beside %d panics", name, runs[name], panics)
					}
				}
				r.Quit()
				if culprit == "a task" { // It was queued before Quit.
					check.Panics(t, "boom", r.run)
				}
				r.run()
			})
		}
	}
}

// Guarantee 8.
func TestAnIdleLoopDoesNotTick(t *testing.T) {
	idle := map[string]func(*rig){
		"with nothing to do":        func(*rig) {},
		"after its alarm has fired": func(r *rig) { r.RunAfter(ms, nothing) },
		"with a distant timer":      func(r *rig) { r.RunAfter(day, nothing) },
		"with the largest delay":    func(r *rig) { r.RunAfter(1<<63-1, nothing) },
		"with 2^32 seconds to wait": func(r *rig) { r.RunAfter(1<<32*time.Second, nothing) },
		"after a repeater's Cancel": func(r *rig) { r.Cancel(r.RunEvery(ms, nothing)) },
		"after a Remove":            func(r *rig) { check.OK(t, r.watch(readable(t), eventloop.Readable, ignore).Remove()) },
	}
	loops := map[string]*rig{}
	for name, arrange := range idle {
		loops[name], loops[name+", and spin"] = newRig(t), newRig(t, eventloop.WithSpin(ms))
		for _, r := range []*rig{loops[name], loops[name+", and spin"]} {
			r.start(t.Context())
			arrange(r)
		}
	}
	defer func() {
		for name := range loops {
			t.Error("a loop keeps turning", name)
		}
	}()
	eventually(t, "every loop to sleep", func() bool {
		before := map[string]timer.Timestamp{}
		for name, r := range loops {
			before[name] = r.PollTime()
		}
		time.Sleep(120 * ms)
		for name, r := range loops {
			if r.PollTime() == before[name] {
				delete(loops, name)
			}
		}
		return len(loops) == 0
	})
}

// Limit: lateness.
func TestASpinningLoopKeepsTurningBeforeADeadline(t *testing.T) {
	r := newRig(t, eventloop.WithSpin(2*day))
	r.RunAfter(day, r.note("early"))
	wait := r.start(t.Context())
	from := r.Now().Add(10 * ms)
	eventually(t, "the loop to turn by itself", func() bool { return r.PollTime().After(from) })
	r.Quit()
	is(t, nil, wait())
	r.ran()
}

// A busy machine only makes the wake-ups fewer.
//
// Limit: slack.
func TestDenseTimersShareWakeUps(t *testing.T) {
	r := newRig(t)
	const timers, gap, delay = 1000, 20 * time.Microsecond, time.Minute
	wakeUps := map[timer.Timestamp]bool{}
	start := r.Now().Add(5 * ms)
	for i := range time.Duration(timers) {
		deadline := start.Add(i * gap)
		id := r.RunAfter(delay, func() {
			wakeUps[r.PollTime()] = true
			check.NotEarly(t, "a timer", 0, r.Now().Sub(deadline))
			if r.Len() == 0 {
				r.Quit()
			}
		})
		// These two moves make it a long delay, with full slack, that is nearly over.
		r.ResetAt(id, deadline)
		r.ResetFromStart(id, delay)
	}
	r.run()
	if len(wakeUps) > timers/10 {
		t.Fatalf("%d wake-ups for %d timers in %v", len(wakeUps), timers, timers*gap)
	}
}

// Limit: slack.
func TestDenseReusableTimersShareWakeUpsToo(t *testing.T) {
	r := newRig(t)
	const timers, gap = 1000, 40 * time.Microsecond
	wakeUps := map[timer.Timestamp]bool{}
	start := r.Now().Add(400 * ms)
	for i := range time.Duration(timers) {
		reusable := timer.NewTimer(r, func() {
			wakeUps[r.PollTime()] = true
			if r.Len() == 0 {
				r.Quit()
			}
		})
		reusable.Reset(start.Add(i * gap).Sub(r.Now()))
	}
	r.run()
	if len(wakeUps) > timers/5 {
		t.Fatalf("%d wake-ups for %d timers in %v", len(wakeUps), timers, timers*gap)
	}
}
