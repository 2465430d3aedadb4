// Package canceltest holds the rules of Cancel that the queues of steps 05 and
// 06 all keep.
package canceltest

import (
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step04-sorted-list/kit/queuetest"
	"example.com/timerlab/step05-set-and-active/timerset"
)

const ms = time.Millisecond

// Queue is a queue that can cancel.
type Queue interface {
	queuetest.Queue
	Cancel(timerset.ID)
}

// Rules runs step 04's rules, and then one subtest for each rule of Cancel.
func Rules[Q Queue](t *testing.T, newQueue func(clock.Clock, alarm.Alarm) Q) {
	queuetest.Rules(t, newQueue)
	t.Run("cancelling the earliest leaves the alarm, and the rest still run", func(t *testing.T) {
		r := queuetest.NewRig(t, newQueue)
		a := r.Add("A", 10*ms, 0)
		r.Add("B", 20*ms, 0)
		r.Queue.Cancel(timerset.IDOf(a))
		check.Equal(t, "alarm resets", 1, r.Alarm.Resets())
		r.Expect(time.Second, "B@20ms")
	})
	t.Run("a repeater's ID outlasts its deadlines", func(t *testing.T) {
		r := queuetest.NewRig(t, newQueue)
		id := timerset.IDOf(r.Add("R", 10*ms, 10*ms))
		r.Expect(25*ms, "R@10ms", "R@20ms")
		r.Queue.Cancel(id)
		r.Expect(time.Second)
	})
	t.Run("a zero or spent ID touches nothing, even from a callback", func(t *testing.T) {
		r := queuetest.NewRig(t, newQueue)
		spent := timerset.IDOf(r.Add("A", 10*ms, 0))
		r.Expect(10*ms, "A@10ms")
		cancel := func() {
			r.Queue.Cancel(spent)
			r.Queue.Cancel(0)
		}
		r.Add("R", 10*ms, 10*ms, cancel)
		cancel()
		r.Expect(20*ms, "R@20ms", "R@30ms")
	})
	t.Run("a callback can cancel a timer that is still waiting", func(t *testing.T) {
		r := queuetest.NewRig(t, newQueue)
		b := r.Add("B", 20*ms, 0)
		r.Add("A", 10*ms, 0, func() { r.Queue.Cancel(timerset.IDOf(b)) })
		r.Expect(time.Second, "A@10ms")
	})
}
