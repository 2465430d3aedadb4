package waituntil_test

import (
	"errors"
	"math"
	"testing"
	"time"

	waituntil "example.com/timerlab/exercises/practice/03a-wait-until"
	"example.com/timerlab/exercises/practice/internal/crowd"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
)

const ms = time.Millisecond

// An event ends a wait, at a time counted from the start. With no err it is input.
type event struct {
	at  time.Duration
	err error
}

func input(at time.Duration) event  { return event{at, nil} }
func signal(at time.Duration) event { return event{at, waituntil.ErrInterrupted} }

// A result is what Until did.
type result struct {
	Ready    bool
	Failed   bool
	After    time.Duration // when it returned
	Timeouts []int         // what it passed to wait
}

var errBroken = errors.New("bad file descriptor")

// expect runs Until against a kernel in which the events happen.
func expect(t *testing.T, rule string, deadline timestamp.Timestamp, want result, events ...event) {
	t.Helper()
	c := clock.NewManual()
	var got result
	var stuck string
	wait := func(milliseconds int) (bool, error) {
		got.Timeouts = append(got.Timeouts, milliseconds)
		timeout := time.Duration(milliseconds) * ms
		switch {
		case len(got.Timeouts) > 8:
			stuck = "Until keeps calling wait"
		case len(events) > 0 && (timeout < 0 || events[0].at-c.Elapsed() <= timeout):
			e := events[0]
			events = events[1:]
			c.Advance(e.at - c.Elapsed())
			return e.err == nil, e.err
		case timeout < 0:
			stuck = "a negative timeout would wait for ever"
		}
		if stuck != "" {
			check.Equal(t, rule+": "+stuck+": the timeouts", want.Timeouts, got.Timeouts)
		}
		c.Advance(timeout)
		return false, nil
	}
	ready, err := waituntil.Until(c, wait, deadline)
	if err != nil && !errors.Is(err, errBroken) {
		check.Equal(t, rule+": the error", "none", err.Error())
	}
	got.Ready, got.Failed, got.After = ready, err != nil, c.Elapsed()
	// One last look, after waiting until the deadline, is allowed.
	if n := len(got.Timeouts); n > 1 && got.Timeouts[n-1] == 0 && got.Timeouts[n-2] > 0 && c.Now() >= deadline {
		got.Timeouts = got.Timeouts[:n-1]
	}
	check.Equal(t, rule, want, got)
}

func in(d time.Duration) timestamp.Timestamp { return clock.Start.Add(d) }

func TestInputOrTheDeadlineEndsTheWait(t *testing.T) {
	expect(t, "rule 1: input ends the wait: a deadline in 50ms, and input at 20ms", in(50*ms),
		result{Ready: true, After: 20 * ms, Timeouts: []int{50}}, input(20*ms))
	expect(t, "rule 1: the deadline ends the wait: a deadline in 50ms, and input at 60ms", in(50*ms),
		result{After: 50 * ms, Timeouts: []int{50}}, input(60*ms))
}

//timerlab:core
func TestTheTimeoutRoundsUp(t *testing.T) {
	expect(t, "rule 2: the timeout rounds up: a deadline in 2.3ms", in(2300*time.Microsecond),
		result{After: 3 * ms, Timeouts: []int{3}})
	expect(t, "rule 2: the timeout rounds up: a deadline in 1µs", in(time.Microsecond),
		result{After: ms, Timeouts: []int{1}})
}

func TestAnOverdueCallLooksOnce(t *testing.T) {
	const rule = "rule 3: an overdue call looks once: "
	expect(t, rule+"a deadline 5ms ago, and no input", in(-5*ms), result{Timeouts: []int{0}})
	expect(t, rule+"a deadline 5ms ago, and input waiting", in(-5*ms), result{Ready: true, Timeouts: []int{0}}, input(0))
	expect(t, rule+"a deadline of now, and input waiting", in(0), result{Ready: true, Timeouts: []int{0}}, input(0))
}

//timerlab:core
func TestASignalDoesNotMoveTheDeadline(t *testing.T) {
	expect(t, "rule 4: after a signal, wait for the time left: a deadline in 50ms, and signals at 20ms and 45ms", in(50*ms),
		result{After: 50 * ms, Timeouts: []int{50, 30, 5}}, signal(20*ms), signal(45*ms))
	expect(t, "rule 4: a signal is no failure: a deadline in 2.3ms, and a signal at 2.5ms", in(2300*time.Microsecond),
		result{After: 2500 * time.Microsecond, Timeouts: []int{3}}, signal(2500*time.Microsecond))
}

func TestOtherErrorsComeBack(t *testing.T) {
	expect(t, "rule 5: other errors come back: a deadline in 50ms, and wait fails at 10ms", in(50*ms),
		result{Failed: true, After: 10 * ms, Timeouts: []int{50}}, event{10 * ms, errBroken})
}

func TestNeverHasNoTimeLimit(t *testing.T) {
	expect(t, "rule 6: Never has no time limit: a signal at 1s, and input at 2s", timestamp.Never,
		result{Ready: true, After: 2 * time.Second, Timeouts: []int{-1, -1}}, signal(time.Second), input(2*time.Second))
}

func TestADistantDeadlineIsWaitedForInParts(t *testing.T) {
	const rule = "rule 6: a timeout is cut to math.MaxInt32: "
	const far = (math.MaxInt32 + 1000) * ms
	expect(t, rule+"a deadline 1s further off than that", in(far),
		result{After: far, Timeouts: []int{math.MaxInt32, 1000}})
	expect(t, rule+"a deadline in 1,000 years, and input at 1s", clock.Start.AddSeconds(1000*365*86400),
		result{Ready: true, After: time.Second, Timeouts: []int{math.MaxInt32}}, input(time.Second))
}

func TestAnyNumberOfSignalsMayCome(t *testing.T) {
	c, signals := clock.NewManual(), 0
	ready, err := waituntil.Until(c, func(int) (bool, error) {
		if signals == crowd.Lifetime {
			return true, nil
		}
		signals++
		c.Advance(ms)
		return false, waituntil.ErrInterrupted
	}, in(time.Hour))
	check.Equal(t, "rules 4 and 7: a deadline in 1h, and a signal every 1ms until there is input",
		result{Ready: true, After: crowd.Lifetime * ms}, result{Ready: ready, Failed: err != nil, After: c.Elapsed()})
}

func TestEveryWaitKeepsTheRules(t *testing.T) {
	model.CheckSideBySide(t, 1000, "rule 7", func(r *model.Run) {
		c := clock.NewManual()
		deadline := model.OneOf(r, in(r.Times(-2, 5, ms)), in(model.Micros(r, 0, model.Year)),
			model.Between(r, timestamp.Earliest, clock.Start), model.Between(r, clock.Start, timestamp.Never))
		r.Did("the deadline is in %dµs", deadline-clock.Start)
		var want result
		waits, looked := 0, false
		ready, err := waituntil.Until(c, func(milliseconds int) (bool, error) {
			r.Did("at %v: wait(%d)", c.Elapsed(), milliseconds)
			check.Equal(t, "rules 1, 3 and 5: Until should have returned: it waits again", false, want.Ready || want.Failed || looked)
			timeout := min((max(deadline-c.Now(), 0)+999)/1000, math.MaxInt32)
			if deadline == timestamp.Never {
				timeout = -1
			}
			check.Equal(t, "rules 2, 3, 4, 6 and 7: the timeout", int(timeout), milliseconds)
			waits, looked = waits+1, timeout == 0
			full := time.Duration(max(timeout, 0)) * ms
			late := model.OneOf(r, 0, 0, model.Micros(r, 0, time.Minute))
			switch event := r.IntN(8); {
			case looked && waits > 1: // one last look is allowed, and finds nothing
			case event == 0 || waits > r.Steps:
				r.Did("there is input")
				want.Ready = true
				return true, nil
			case event == 1:
				r.Did("it fails")
				want.Failed = true
				return false, errBroken
			case event < 5 && !looked || timeout < 0:
				r.Did("a signal comes")
				c.Advance(model.Micros(r, 0, full) + late)
				return false, waituntil.ErrInterrupted
			}
			c.Advance(full + late)
			return false, nil
		}, deadline)
		check.Equal(t, "rules 1 and 5: what Until returned", want, result{Ready: ready, Failed: err != nil})
		check.Equal(t, "rules 1 and 3: Until has waited, and does not give up before the deadline",
			true, waits > 0 && (ready || err != nil || c.Now() >= deadline))
	})
}
