package debounce_test

import (
	"math"
	"testing"
	"time"

	debounce "example.com/timerlab/exercises/practice/08a-debounce"
	"example.com/timerlab/exercises/practice/internal/crowd"
	"example.com/timerlab/exercises/practice/internal/diary"
	"example.com/timerlab/exercises/practice/internal/handloop"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
)

const ms = time.Millisecond

type rig struct {
	*debounce.Debouncer
	*diary.Diary
	loop    *handloop.Loop
	onFlush func()
}

func newRig(t *testing.T, quiet, limit time.Duration) *rig {
	r := &rig{loop: handloop.New(t), onFlush: func() {}}
	r.Diary = diary.New(t, r.loop.Clock.Elapsed)
	r.Debouncer = debounce.New(r.loop, quiet, limit, r.Func("flush", func() { r.onFlush() }))
	return r
}

func (r *rig) runUntil(at time.Duration) { r.loop.RunFor(at - r.loop.Clock.Elapsed()) }

// touchAt touches at each of these times, in milliseconds.
func (r *rig) touchAt(times ...time.Duration) {
	for _, at := range times {
		r.runUntil(at * ms)
		r.Touch()
	}
}

//timerlab:core
func TestAPauseEndsTheBurst(t *testing.T) {
	r := newRig(t, 10*ms, 100*ms)
	r.touchAt(5, 12, 21, 95, 103)
	r.runUntil(time.Second)
	r.Want("quiet is 10ms, with touches at 5, 12, 21, 95 and 103ms (rule 1)", "flush at 31ms", "flush at 113ms")
}

//timerlab:core
func TestTheLimitEndsASteadyStream(t *testing.T) {
	r := newRig(t, 10*ms, 25*ms)
	r.touchAt(0, 8, 16, 24, 32, 40, 48, 56)
	r.runUntil(time.Second)
	r.Want("quiet is 10ms and limit 25ms, with a touch every 8ms until 56ms (rule 2)", "flush at 25ms", "flush at 57ms")

	r = newRig(t, 50*ms, 20*ms)
	r.touchAt(0)
	r.runUntil(time.Second)
	r.Want("quiet is 50ms and limit 20ms, with one touch (rule 2)", "flush at 20ms")

	r = newRig(t, 50*ms, 20*ms)
	r.touchAt(0, 15, 30, 45)
	r.runUntil(time.Second)
	r.Want("quiet is 50ms and limit 20ms, with a touch every 15ms until 45ms (rule 2)", "flush at 20ms", "flush at 50ms")
}

func TestATieFlushesOnce(t *testing.T) {
	r := newRig(t, 10*ms, 15*ms)
	r.touchAt(0, 5)
	r.runUntil(time.Second)
	r.Want("the pause and the limit both end at 15ms (rule 3)", "flush at 15ms")
}

func TestFlushMayTouch(t *testing.T) {
	r := newRig(t, 10*ms, 15*ms)
	r.onFlush = func() {
		r.onFlush = func() {}
		r.Touch()
	}
	r.touchAt(0, 18)
	r.runUntil(time.Second)
	r.Want("quiet is 10ms and limit 15ms, with touches at 0, from the first flush, and at 18ms (rule 3)",
		"flush at 10ms", "flush at 25ms")
}

func TestStopEndsTheBurstWithoutAFlush(t *testing.T) {
	r := newRig(t, 10*ms, 15*ms)
	r.Stop()
	r.touchAt(0, 4)
	r.Stop()
	check.Equal(t, "no timer waits between bursts (rule 5): timers after Stop", 0, r.loop.Queue.Len())
	r.touchAt(8, 16)
	r.runUntil(time.Second)
	r.Want("quiet is 10ms and limit 15ms, with a Stop at 4ms and touches at 8 and 16ms (rule 4)", "flush at 23ms")
}

func TestTimersDoNotPileUp(t *testing.T) {
	r := newRig(t, 10*ms, 100*ms)
	r.touchAt(0, 1, 2, 3, 4, 5)
	check.Equal(t, "at most two timers wait (rule 5): timers beyond two, after six touches", 0, max(r.loop.Queue.Len()-2, 0))
	r.runUntil(15 * ms)
	r.Want("quiet is 10ms, and the last touch was at 5ms (rule 1)", "flush at 15ms")
	check.Equal(t, "no timer waits between bursts (rule 5): timers after the flush", 0, r.loop.Queue.Len())
}

func TestALateLoopMovesNoDeadline(t *testing.T) {
	r := newRig(t, 10*ms, 15*ms)
	r.Touch()
	r.loop.Clock.Advance(4 * ms)
	r.runUntil(100 * ms)
	r.Want("quiet is 10ms, with a touch at 0, and the loop is busy until 4ms (rules 1 and 6)", "flush at 10ms")

	r.Touch()
	r.loop.Clock.Advance(8 * ms)
	r.Touch()
	r.runUntil(200 * ms)
	r.Want("limit is 15ms, with touches at 100 and 108ms, and the loop is busy between them (rules 2 and 6)", "flush at 115ms")

	r.Touch()
	r.loop.Clock.Advance(50 * ms)
	r.runUntil(time.Second)
	r.Want("after a touch at 200ms the loop is busy until 250ms, past both deadlines (rules 3 and 6)", "flush at 250ms")
}

func TestABurstMayHaveAnyNumberOfTouches(t *testing.T) {
	r := newRig(t, time.Minute, time.Second)
	for range crowd.Lifetime {
		r.Touch()
		r.loop.Clock.Advance(time.Microsecond)
	}
	r.runUntil(time.Hour)
	r.Want("limit is 1s, and a burst has a touch every 1µs for a while (rules 2 and 7)", "flush at 1s")
}

func TestDebouncersMayShareALoop(t *testing.T) {
	r := newRig(t, 10*ms, 100*ms)
	other := debounce.New(r.loop, 20*ms, 100*ms, r.Func("the other's flush"))
	r.Touch()
	other.Touch()
	r.touchAt(5)
	r.runUntil(time.Second)
	r.Want("quiet is 10ms, with touches at 0 and 5ms; for another debouncer it is 20ms, with one at 0 (rule 7)",
		"flush at 15ms", "the other's flush at 20ms")
}

func TestItAgreesWithAClock(t *testing.T) {
	model.CheckSideBySide(t, 400, "rule 7", func(run *model.Run) {
		unit := model.Micros(run, time.Microsecond, model.Year)
		length := func() time.Duration {
			return model.OneOf(run, run.Times(1, 3, unit), run.Times(1, 8, unit), run.Times(1, 8, unit), math.MaxInt64)
		}
		quiet, limit := length(), length()
		r := newRig(t, quiet, limit)
		run.Did("quiet is %v and limit %v", quiet, limit)
		now := r.loop.Clock.Now
		var first, end timestamp.Timestamp // of the burst; invalid between bursts
		touch := func() {
			run.Did("Touch at %v", r.loop.Clock.Elapsed())
			if !end.Valid() {
				first = now()
			}
			end = min(now().Add(quiet), first.Add(limit))
			r.Touch()
			check.Equal(t, "rule 5: timers beyond two", 0, max(r.loop.Queue.Len()-2, 0))
		}
		stop := func() {
			run.Did("Stop at %v", r.loop.Clock.Elapsed())
			end = timestamp.Invalid
			r.Stop()
		}
		r.onFlush = func() {
			run.Did("flush at %v", r.loop.Clock.Elapsed())
			check.Equal(t, "rules 1 to 4: a burst ends at this moment", true, end == now())
			end = timestamp.Invalid
			run.Sometimes(touch, touch, stop)
		}
		pass := func() {
			r.loop.RunFor(run.Times(0, 3, unit))
			run.Did("the clock reads %v", r.loop.Clock.Elapsed())
			check.Equal(t, "rules 1 to 3: a burst has ended without a flush", false, end.Valid() && end <= now())
			check.Equal(t, "rule 5: timers are waiting", end.Valid(), r.loop.Queue.Len() > 0)
		}
		run.Mix(touch, touch, touch, pass, pass, pass, pass, stop)
	})
}
