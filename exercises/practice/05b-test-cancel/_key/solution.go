package testcancel

import (
	"fmt"
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step05-set-and-active/timerset"
)

const ms = time.Millisecond

// Check fails t if the queues that newQueue makes break a rule of Cancel.
func Check(t testing.TB, newQueue NewQueue) {
	r := newRig(t, newQueue)
	r.Cancel(r.add("A", 10*ms, 0))
	r.expect("a cancelled timer does not run", time.Second)

	r = newRig(t, newQueue)
	r.add("A", 10*ms, 0)
	middle := r.add("B", 10*ms, 0)
	r.add("C", 10*ms, 0)
	r.Cancel(middle)
	check.Equal(t, "Len straight after a cancel", 2, r.Len())
	r.expect("only that timer goes", time.Second, "A@10ms", "C@10ms")

	r = newRig(t, newQueue)
	repeater := r.add("R", 10*ms, 10*ms)
	r.expect("a repeater repeats", 25*ms, "R@10ms", "R@20ms")
	r.Cancel(repeater)
	r.expect("a repeater's id outlasts its first deadline", 25*ms)

	r = newRig(t, newQueue)
	spent := r.add("A", 10*ms, 0)
	earliest := r.add("B", 20*ms, 0)
	r.add("C", 30*ms, 0)
	r.expect("a one-shot runs", 10*ms, "A@10ms")
	check.Equal(t, "Len after a one-shot has run", 2, r.Len())
	r.Cancel(earliest)
	for _, id := range []timerset.ID{0, spent, earliest} {
		r.Cancel(id)
	}
	check.Equal(t, "Len after cancelling ids that name nothing", 1, r.Len())
	r.expect("the rest still run", time.Second, "C@30ms")
}

// A rig is a new queue on a manual clock, and a log of its callbacks.
type rig struct {
	Queue
	t     testing.TB
	clock *clock.Manual
	alarm *alarm.Manual
	ran   []string
}

func newRig(t testing.TB, newQueue NewQueue) *rig {
	c := clock.NewManual()
	a := alarm.NewManual(c)
	return &rig{Queue: newQueue(c, a), t: t, clock: c, alarm: a}
}

// add adds a timer that is due at a time counted from the clock's start. Its
// callback logs "name@time".
func (r *rig) add(name string, at, interval time.Duration) timerset.ID {
	log := func() { r.ran = append(r.ran, fmt.Sprintf("%s@%v", name, r.clock.Elapsed())) }
	t := timer.New(log, clock.Start.Add(at), interval)
	check.OK(r.t, r.Add(t))
	return timerset.IDOf(t)
}

// expect lets d pass, and fails the test unless the callbacks meanwhile are want.
func (r *rig) expect(rule string, d time.Duration, want ...string) {
	r.ran = nil
	check.OK(r.t, r.alarm.RunFor(d, r.HandleRead))
	check.Equal(r.t, rule, want, r.ran)
}
