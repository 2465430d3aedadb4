package alarm

import (
	"errors"
	"testing"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const ms = time.Millisecond

func TestOnlyTheLastDeadlineRings(t *testing.T) {
	c := clock.NewManual()
	a := NewManual(c)
	check.OK(t, a.Reset(clock.Start.Add(10*ms)))
	check.OK(t, a.Reset(clock.Start.Add(30*ms)))
	var rings []time.Duration
	check.OK(t, a.RunFor(50*ms, func() error {
		rings = append(rings, c.Elapsed())
		return a.Read()
	}))
	check.Equal(t, "rings", []time.Duration{30 * ms}, rings)
	check.Equal(t, "Resets", 2, a.Resets())
	check.Equal(t, "the clock afterwards", 50*ms, c.Elapsed())
}

func TestAHandlerCanRearm(t *testing.T) {
	c := clock.NewManual()
	a := NewManual(c)
	check.OK(t, a.Reset(clock.Start.Add(-time.Hour)))
	var rings []time.Duration
	check.OK(t, a.RunFor(20*ms, func() error {
		rings = append(rings, c.Elapsed())
		return a.Reset(c.Now().Add(10 * ms))
	}))
	check.Equal(t, "rings", []time.Duration{0, 10 * ms, 20 * ms}, rings)
}

func TestManyRingsAreNoSpinWhileTimePasses(t *testing.T) {
	c := clock.NewManual()
	a := NewManual(c)
	check.OK(t, a.Reset(clock.Start))
	check.OK(t, a.RunFor(2*maxRings*ms, func() error { return a.Reset(c.Now().Add(ms)) }))
}

func TestReadBeforeTheDeadlineChangesNothing(t *testing.T) {
	a := NewManual(clock.NewManual())
	check.OK(t, a.Reset(clock.Start+1))
	check.OK(t, a.Read())
	when, armed := a.When()
	check.Equal(t, "deadline", clock.Start+1, when)
	check.Equal(t, "armed", true, armed)
}

func TestRunForStopsAtABadHandler(t *testing.T) {
	a := NewManual(clock.NewManual())
	check.OK(t, a.Reset(clock.Start))
	check.Error(t, "still ringing", a.RunFor(ms, func() error { return nil }))
	check.Error(t, "still ringing", a.RunFor(ms, func() error { return a.Reset(clock.Start) }))
	check.Error(t, "broken", a.RunFor(ms, func() error { return errors.New("broken") }))
}
