package limiter_test

import (
	"math"
	"slices"
	"testing"
	"time"

	limiter "example.com/timerlab/exercises/practice/10b-rate-limiter"
	"example.com/timerlab/exercises/practice/internal/crowd"
	"example.com/timerlab/exercises/practice/internal/diary"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/exercises/practice/internal/simulated"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const ms, every = time.Millisecond, 100 * time.Millisecond

type rig struct {
	*limiter.Limiter
	*diary.Diary
	*simulated.Manager
}

func newRig(t *testing.T, burst int) rig {
	m := simulated.New()
	return rig{limiter.New(m, every, burst), diary.New(t, m.Elapsed), m}
}

// takeAll returns how many calls of Allow succeed in a row, up to 100.
func (r rig) takeAll() (n int) {
	for n < 100 && r.Allow() {
		n++
	}
	return n
}

func (r rig) wait(names ...string) (cancels []func() bool) {
	for _, name := range names {
		cancels = append(cancels, r.Wait(r.Func(name)))
	}
	return cancels
}

//timerlab:core
func TestTheBucketHoldsOneBurst(t *testing.T) {
	r := newRig(t, 3)
	check.Equal(t, "the bucket starts full (rule 1): tokens", 3, r.takeAll())
	r.RunUntil(10*time.Second + 50*ms)
	check.Equal(t, "a full bucket gains nothing (rule 1): tokens after 10.05s", 3, r.takeAll())
	r.RunUntil(10*time.Second + 150*ms - 1)
	check.Equal(t, "a full bucket gains no fraction either (rule 1): tokens just under 100ms later", 0, r.takeAll())
}

func TestNoFractionIsLost(t *testing.T) {
	r := newRig(t, 3)
	r.takeAll()
	for at := 10 * ms; at <= 1000*ms; at += 10 * ms {
		r.RunUntil(at)
		if at%(70*ms) == 0 || at == 1000*ms {
			for range r.takeAll() {
				r.Note("token")
			}
		}
	}
	r.Want("a token every 100ms, asked for every 70ms and at 1s (rules 1 and 2)", "token at 140ms", "token at 210ms",
		"token at 350ms", "token at 420ms", "token at 560ms", "token at 630ms", "token at 700ms", "token at 840ms",
		"token at 910ms", "token at 1s")
}

func TestWaitersRunInTurn(t *testing.T) {
	r := newRig(t, 2)
	r.wait("a", "b", "c")
	r.Want("no waiter runs inside Wait (rule 3)")
	r.RunUntil(130 * ms)
	r.wait("d", "e")
	r.RunUntil(time.Second)
	r.Want("a burst of 2 and a token every 100ms; a, b and c come at once, d and e at 130ms (rule 3)",
		"a at 0s", "b at 0s", "c at 100ms", "d at 200ms", "e at 300ms")
}

func TestAllowDoesNotJumpTheQueue(t *testing.T) {
	r := newRig(t, 1)
	r.takeAll()
	r.wait("a")
	r.StallUntil(every)
	r.Note("Allow = %v", r.Allow())
	r.RunUntil(time.Second)
	r.Want("the token for a has come, but its timer has yet to run (rule 2)", "Allow = false at 100ms", "a at 100ms")
}

func TestALateDriverCatchesUp(t *testing.T) {
	r := newRig(t, 3)
	r.takeAll()
	r.wait("a", "b", "c", "d", "e", "f", "g")
	r.StallUntil(250 * ms)
	r.RunExpired()
	r.Want("a token every 100ms, and a driver that sleeps until 250ms: its first pass (rule 4)", "a at 250ms", "b at 250ms")
	r.RunUntil(300 * ms)
	r.Want("the next token is not put off (rules 1 and 4)", "c at 300ms")
	r.StallUntil(2 * time.Second)
	r.RunExpired()
	r.Want("then it sleeps until 2s, but the bucket holds only 3: its first pass (rules 1 and 4)", "d at 2s", "e at 2s", "f at 2s")
	r.RunUntil(3 * time.Second)
	r.Want("the bucket was full until 2s (rule 1)", "g at 2.1s")
}

func TestASlowWaiterPutsOffNoToken(t *testing.T) {
	r := newRig(t, 1)
	r.Wait(r.Func("a", func() { r.Clock.Advance(30 * ms) }))
	r.wait("b")
	r.RunUntil(time.Second)
	r.Want("a token every 100ms, and a takes 30ms (rule 4)", "a at 0s", "b at 100ms")
}

func TestACancelledWaiterCostsNothing(t *testing.T) {
	r := newRig(t, 1)
	r.takeAll()
	cancel := r.wait("a", "b", "c", "d")
	r.RunUntil(40 * ms)
	check.Equal(t, "cancel reports whether its waiter was waiting (rule 5): for a, c and a again",
		[]bool{true, true, false}, []bool{cancel[0](), cancel[2](), cancel[0]()})
	r.RunUntil(time.Second)
	r.Want("of four waiters, a and c cancel (rule 5)", "b at 100ms", "d at 200ms")
	check.Equal(t, "a waiter that has run is not waiting (rule 5): cancel", false, cancel[1]())
}

//timerlab:core
func TestOneTimerAndOnlyWhileSomeoneWaits(t *testing.T) {
	r := newRig(t, 1)
	r.takeAll()
	check.Equal(t, "no timer while nobody waits (rule 6): timers with an empty bucket", 0, r.Len())
	r.wait("a", "b", "c")
	check.Equal(t, "one timer while anyone waits (rule 6): timers for three waiters", 1, r.Len())
	fired := r.Clock.AdvanceAndRun(3*every, r.Manager.Manager)
	check.Equal(t, "the timer does not poll (rule 6): its runs for three waiters", 3, fired)
	check.Equal(t, "no timer while nobody waits (rule 6): timers once all are served", 0, r.Len())
	r.wait("d")[0]()
	check.Equal(t, "no timer while nobody waits (rule 6): timers once the last has cancelled", 0, r.Len())
}

func TestAWaiterMayCallTheLimiter(t *testing.T) {
	r := newRig(t, 3)
	var cancelA, cancelB func() bool
	cancelA = r.Wait(r.Func("a", func() {
		r.Note("cancel a = %v, cancel b = %v, Allow = %v", cancelA(), cancelB(), r.Allow())
		r.wait("c", "d")
		r.Note("a returns")
	}))
	cancelB = r.Wait(r.Func("b"))
	r.RunUntil(0)
	r.Want("with 3 tokens, a cancels itself and b, takes a token, and adds c and d (rule 7)",
		"a at 0s", "cancel a = false, cancel b = true, Allow = true at 0s", "a returns at 0s", "c at 0s")
	check.Equal(t, "one timer while anyone waits (rules 6 and 7): timers while d waits", 1, r.Len())
	r.RunUntil(time.Second)
	r.Want("d gets the next token (rule 7)", "d at 100ms")
}

func TestAnyNumberMayWait(t *testing.T) {
	r := newRig(t, crowd.Size)
	for range crowd.Size {
		r.Allow()
	}
	var served crowd.Roll
	for i := range crowd.Size + 1 {
		r.Wait(served.Func(i))
	}
	r.StallUntil(crowd.Size * every)
	r.RunExpired()
	served.Want(t, "many wait, and the driver sleeps until there are tokens for all but one (rules 4 and 8): those served in its first pass", crowd.All())
}

func TestLimitersMayShareAScheduler(t *testing.T) {
	r := newRig(t, 1)
	other := limiter.New(r.Manager, 250*ms, 1)
	other.Allow()
	other.Wait(r.Func("x"))
	r.wait("a", "b")
	r.RunUntil(time.Second)
	r.Want("a and b wait on one limiter, and x for another's token at 250ms (rule 8)", "a at 0s", "b at 100ms", "x at 250ms")
}

func TestItAgreesWithABucketOfTime(t *testing.T) {
	model.CheckSideBySide(t, 400, "rule 8", func(run *model.Run) {
		every := model.Between(run, 1, model.Year)
		burst := model.OneOf(run, 1, 2, 3, 4, model.Between(run, 1, int(min(100*model.Year/every, math.MaxInt32))))
		m := simulated.New()
		l := limiter.New(m, every, burst)
		run.Did("a token every %v, and a burst of %d", every, burst)

		// The model's bucket holds time, and a token costs every.
		full := time.Duration(burst) * every
		bucket, filled := full, time.Duration(0)
		fill := func() { bucket, filled = min(bucket+m.Elapsed()-filled, full), m.Elapsed() }
		nextToken := func() time.Duration { return filled + max(every-bucket, 0) }
		var queue []int
		var cancels []func() bool
		served, inside := 0, false
		call := func(f func() bool) bool {
			inside = true
			defer func() { inside = false }()
			return f()
		}

		allow := func() {
			run.Did("Allow")
			want := len(queue) == 0 && bucket >= every
			check.Equal(t, "rules 1 and 2: Allow", want, call(l.Allow))
			if want {
				bucket -= every
			}
		}
		cancel := func() {
			if len(cancels) > 0 {
				i := run.IntN(len(cancels))
				run.Did("cancel W%d", i)
				check.Equal(t, "rule 5: cancel", slices.Contains(queue, i), call(cancels[i]))
				queue = slices.DeleteFunc(queue, func(j int) bool { return j == i })
			}
		}
		var wait func()
		wait = func() {
			i := len(cancels)
			run.Did("Wait, as W%d", i)
			inside = true
			cancels = append(cancels, l.Wait(func() {
				run.Did("W%d runs at %v", i, m.Elapsed())
				check.Equal(t, "rule 3: it runs inside a call to the limiter", false, inside)
				check.Equal(t, "rules 3 and 5: the waiter to run next", queue[:min(1, len(queue))], []int{i})
				check.Equal(t, "rules 1, 3 and 4: when it runs", nextToken(), m.Elapsed())
				fill()
				bucket, queue, served = bucket-every, queue[1:], served+1
				run.Sometimes(allow, cancel, wait)
			}))
			queue, inside = append(queue, i), false
		}
		while := func() time.Duration {
			return model.OneOf(run, run.Times(0, 2, every), model.Between(run, 0, 4*every), max(nextToken()-filled-1, 0))
		}
		run.Mix(allow, allow, wait, wait, cancel, func() {
			m.Clock.Advance(while())
			run.Did("the driver is stalled until %v", m.Elapsed())
			fill()
		}, func() {
			d := while()
			run.Did("the driver runs until %v", m.Elapsed()+d)
			served = 0
			fired := m.Clock.AdvanceAndRun(d, m.Manager)
			check.Equal(t, "rules 3 and 4: a waiter has not had its token", false, len(queue) > 0 && nextToken() <= m.Elapsed())
			check.Equal(t, "rule 6: runs of the timer beyond the waiters served", 0, max(fired-served, 0))
			check.Equal(t, "rule 6: timers", min(len(queue), 1), m.Len())
			fill()
		})
	})
}
