package slack_test

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	slack "example.com/timerlab/exercises/practice/04a-timer-slack"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/exercises/practice/internal/timeline"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step04-sorted-list/listqueue"
)

const ms = time.Millisecond

// A spy is an inner alarm that notes its calls, and answers them with err.
type spy struct {
	calls []string
	err   error
}

func (s *spy) Reset(when timestamp.Timestamp) error { return s.note(resetTo(when)) }

func resetTo(when timestamp.Timestamp) string {
	switch {
	case when == timestamp.Never:
		return "Reset Never"
	case !when.Valid():
		return "Reset to an invalid time"
	case when.Sub(clock.Start).Abs() > time.Hour:
		return "Reset " + when.String()
	}
	return "Reset " + when.Sub(clock.Start).String()
}

func (s *spy) Read() error { return s.note("Read") }

func (s *spy) note(call string) error {
	s.calls = append(s.calls, call)
	return s.err
}

func (s *spy) expect(t *testing.T, rule string, want ...string) {
	t.Helper()
	check.Equal(t, rule+": the calls that reach inner", want, s.calls)
}

func newAlarm(d time.Duration) (*slack.Alarm, *spy) {
	s := &spy{}
	return slack.New(s, d), s
}

func reset(t *testing.T, a *slack.Alarm, times ...time.Duration) {
	t.Helper()
	for _, at := range times {
		check.OK(t, a.Reset(clock.Start.Add(at)))
	}
}

//timerlab:core
func TestDeadlinesRoundUp(t *testing.T) {
	for _, c := range []struct{ slack, at, want time.Duration }{
		{10 * ms, 13 * ms, 20 * ms},
		{10 * ms, 20 * ms, 20 * ms},
		{10 * ms, 20*ms + time.Microsecond, 30 * ms},
		{250 * time.Microsecond, 1100 * time.Microsecond, 1250 * time.Microsecond},
		{11 * ms, ms, 7 * ms}, // clock.Start is 4 ms past a multiple of 11 ms
	} {
		a, inner := newAlarm(c.slack)
		reset(t, a, c.at)
		inner.expect(t, fmt.Sprintf("rule 1: round up to a multiple since the epoch: a slack of %v, and Reset %v after clock.Start", c.slack, c.at),
			"Reset "+c.want.String())
	}
}

func TestTheRoundingStopsAtNever(t *testing.T) {
	for _, short := range []timestamp.Timestamp{0, 1} {
		a, inner := newAlarm(10 * ms)
		check.OK(t, a.Reset(timestamp.Never-short))
		inner.expect(t, fmt.Sprintf("rule 2: the rounding stops at Never: Reset %dµs before it", short), "Reset Never")
	}
}

func TestOnlyAChangeReachesTheInnerAlarm(t *testing.T) {
	a, inner := newAlarm(10 * ms)
	reset(t, a, 18*ms, 12*ms, 20*ms, 7*ms, 15*ms)
	inner.expect(t, "rule 3: skip a Reset only if it changes nothing: a slack of 10ms, and Reset 18, 12, 20, 7 and 15ms",
		"Reset 20ms", "Reset 10ms", "Reset 20ms")
}

func TestAfterAReadTheAlarmIsSetAgain(t *testing.T) {
	a, inner := newAlarm(10 * ms)
	reset(t, a, 20*ms)
	check.OK(t, a.Read())
	reset(t, a, 20*ms, 20*ms)
	inner.expect(t, "rule 4: a Read may have switched the alarm off: Reset 20ms, Read, and Reset 20ms twice",
		"Reset 20ms", "Read", "Reset 20ms")
}

func TestAFailureComesBackAndIsNotRemembered(t *testing.T) {
	for _, next := range []time.Duration{10 * ms, 20 * ms} {
		a, inner := newAlarm(10 * ms)
		reset(t, a, 20*ms)
		inner.err = errors.New("inner failed")
		check.Equal(t, "rule 5: Reset returns inner's error", true, errors.Is(a.Reset(clock.Start.Add(10*ms)), inner.err))
		inner.err = nil
		reset(t, a, next)
		inner.expect(t, fmt.Sprintf("rule 5: after a failure, set inner again: Reset 20ms, Reset 10ms fails, Reset %v", next),
			"Reset 20ms", "Reset 10ms", "Reset "+next.String())
	}
	a, inner := newAlarm(10 * ms)
	inner.err = errors.New("inner failed")
	check.Equal(t, "rule 5: Read returns inner's error", true, errors.Is(a.Read(), inner.err))
}

//timerlab:core
func TestAHundredTimersTakeTenWakeUps(t *testing.T) {
	l := timeline.New(t)
	q := listqueue.New(l.Clock, slack.New(l.Alarm, 10*ms))
	for i := range time.Duration(100) {
		check.OK(t, q.Add(l.Timer("", (100-i)*ms, 0)))
	}
	type outcome struct{ WakeUps, TimersLeft int }
	wakeUps := l.RunFor(time.Second, q.HandleRead)
	check.Equal(t, "rules 1 and 4: step 04's queue, with 100 timers 1ms apart and a slack of 10ms",
		outcome{WakeUps: 10}, outcome{wakeUps, q.Len()})
}

func TestItAgreesWithRememberingTheLastSetting(t *testing.T) {
	failure := errors.New("inner failed")
	model.CheckSideBySide(t, 300, "rule 6", func(r *model.Run) {
		d := model.Micros(r, time.Microsecond, math.MaxInt64)
		a, inner := newAlarm(d)
		r.Did("a slack of %v", d)
		step, near := timestamp.Timestamp(d.Microseconds()), model.Between(r, timestamp.Earliest, timestamp.Never)
		set := timestamp.Invalid
		for range r.Steps {
			*inner = spy{err: model.OneOf(r, nil, nil, nil, failure)}
			when := max((near - near%step).Add(model.OneOf(r, -d, 0, d)).Add(r.Times(-1, 1, time.Microsecond)), timestamp.Earliest)
			rounded := when + min((step-when%step)%step, timestamp.Never-when)
			var want []string
			var err error
			if r.IntN(4) == 0 {
				r.Did("Read, where inner would return %v", inner.err)
				want, set, err = []string{"Read"}, timestamp.Invalid, a.Read()
			} else {
				r.Did("%s, where inner would return %v", resetTo(when), inner.err)
				err = a.Reset(when)
				if rounded != set {
					want, set = []string{resetTo(rounded)}, rounded
				}
			}
			inner.expect(t, "rules 1 to 5", want...)
			check.Equal(t, "rule 5: inner's error comes back", want != nil && inner.err != nil, errors.Is(err, failure))
			if err != nil {
				set = timestamp.Invalid
			}
		}
	})
}
