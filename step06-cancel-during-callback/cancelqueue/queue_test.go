package cancelqueue

import (
	"math/rand/v2"
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step04-sorted-list/kit/queuetest"
	"example.com/timerlab/step05-set-and-active/kit/canceltest"
	"example.com/timerlab/step05-set-and-active/timerset"
)

const ms = time.Millisecond

func TestMuduoRules(t *testing.T) { rules(t, NewMuduo) }
func TestQueueRules(t *testing.T) { rules(t, New) }

func rules[Q canceltest.Queue](t *testing.T, newQueue func(clock.Clock, alarm.Alarm) Q) {
	canceltest.Rules(t, newQueue)
	t.Run("a repeater that cancels itself stays cancelled", func(t *testing.T) {
		r := queuetest.NewRig(t, newQueue)
		var id timerset.ID
		id = timerset.IDOf(r.Add("R", 10*ms, 10*ms, func() { r.Queue.Cancel(id) }))
		r.Add("S", 10*ms, 10*ms)
		r.Expect(20*ms, "R@10ms", "S@10ms", "S@20ms")
	})
	t.Run("a repeater cancelled later in its batch stays cancelled", func(t *testing.T) {
		r := queuetest.NewRig(t, newQueue)
		id := timerset.IDOf(r.Add("R", 10*ms, 10*ms))
		r.Add("A", 10*ms, 0, func() { r.Queue.Cancel(id) })
		r.Expect(50*ms, "R@10ms", "A@10ms")
	})
}

// aCancelsB sets up two timers for one batch, of which the first cancels the
// second.
func aCancelsB[Q canceltest.Queue](r *queuetest.Rig[Q]) *queuetest.Rig[Q] {
	var b timerset.ID
	r.Add("A", 10*ms, 0, func() { r.Queue.Cancel(b) })
	b = timerset.IDOf(r.Add("B", 10*ms, 10*ms))
	return r
}

func TestMuduoStillRunsATimerCancelledInItsBatch(t *testing.T) {
	aCancelsB(queuetest.NewRig(t, NewMuduo)).Expect(50*ms, "A@10ms", "B@10ms")
}

func TestQueueSkipsATimerCancelledInItsBatch(t *testing.T) {
	aCancelsB(queuetest.NewRig(t, New)).Expect(50*ms, "A@10ms")
}

func TestTheCancelingSetLastsForOneBatch(t *testing.T) {
	r := queuetest.NewRig(t, New)
	waiting := timerset.IDOf(r.Add("W", time.Hour, 0))
	var id timerset.ID
	var during Snapshot
	id = timerset.IDOf(r.Add("A", 0, 0, func() {
		r.Queue.Cancel(waiting)
		r.Queue.Cancel(id)
		during = r.Queue.Snapshot()
	}))
	r.Expect(0, "A@0s")
	check.Equal(t, "the flag during the batch", true, during.Calling)
	check.Equal(t, "timers in the batch", 1, len(during.Expired))
	check.Equal(t, "the canceling set during the batch", []timerset.ID{id}, during.Canceling)
	r.Queue.Cancel(id)
	check.Equal(t, "everything afterwards", Snapshot{}, r.Queue.Snapshot())
}

// The model is a map of what is still owed, and when. Callbacks add and cancel
// at random, and each run must be the earliest one owed.
func TestRandomCallbacksMatchAModel(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		r := queuetest.NewRig(t, New)
		owed := map[timerset.ID]timestamp.Timestamp{}
		var ids []timerset.ID
		var add func()
		add = func() {
			var id timerset.ID
			interval := time.Duration(rng.IntN(3)) * ms
			tm := timer.New(func() {
				now := r.Clock.Now()
				for other, when := range owed {
					if when < now || when == now && other < id {
						t.Fatalf("seed %d: timer %d ran before timer %d", seed, id, other)
					}
				}
				if owed[id] != now {
					t.Fatalf("seed %d: timer %d ran at %v, but is owed at %v", seed, id, now, owed[id])
				}
				owed[id] = now.Add(interval)
				if interval == 0 {
					delete(owed, id)
				}
				victim := ids[len(ids)-1-rng.IntN(20)]
				r.Queue.Cancel(victim)
				delete(owed, victim)
				if len(ids) < 100 {
					add()
				}
			}, r.Clock.Now().Add(time.Duration(1+rng.IntN(3))*ms), interval)
			id = timerset.IDOf(tm)
			ids, owed[id] = append(ids, id), tm.Expiration()
			check.OK(t, r.Queue.Add(tm))
		}
		for range 20 {
			add()
		}
		r.Expect(20 * ms)
		check.Equal(t, "timers left", len(owed), r.Queue.Len())
	}
}
