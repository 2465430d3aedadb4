package eventloop_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"example.com/timerlab/.kit/background"
	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/.kit/manualloop"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step08-eventloop-api/eventloop"
)

func init() { locktest.StopEarly() }

const ms = time.Millisecond

func TestTheFourCallsOnAManualClock(t *testing.T) {
	l, err := manualloop.Start()
	check.OK(t, err)
	check.Close(t, l)
	var log []string
	note := func(name string) func() {
		return func() { log = append(log, fmt.Sprint(name, "@", l.Clock.Elapsed())) }
	}
	check.OK(t, l.RunFor(100*ms))
	l.API.RunAt(clock.Start.Add(105*ms), note("at"))
	l.API.RunAfter(15*ms, note("after"))
	l.API.RunAfter(-time.Hour, note("overdue"))
	l.API.Cancel(l.API.RunAfter(ms, note("cancelled")))
	every := l.API.RunEvery(10*ms, note("every"))
	check.OK(t, l.RunFor(25*ms))
	l.API.Cancel(every)
	check.OK(t, l.RunFor(time.Second))
	check.Equal(t, "callbacks", []string{"overdue@100ms", "at@105ms", "every@110ms", "after@115ms", "every@120ms"}, log)
	check.Panics(t, "non-positive interval", func() { l.API.RunEvery(0, note("")) })
	check.Panics(t, "non-positive interval", func() { l.API.RunEvery(-ms, note("")) })
}

func TestTheKernelRunsTimersInOrderAndNeverEarly(t *testing.T) {
	l, err := eventloop.New()
	check.OK(t, err)
	check.Close(t, l)
	running := background.Start(l.EventLoop)
	defer func() { check.OK(t, running.Stop()) }()

	type run struct{ due, at time.Duration }
	runs := make(chan run, 4)
	l.RunAfter(math.MaxInt64, func() { t.Error("a timer ran 292 years early") })
	running.Do(func() {
		begin := timestamp.Now()
		for _, due := range []time.Duration{3 * ms, ms, -ms, 2 * ms} {
			l.RunAt(begin.Add(due), func() { runs <- run{due, timestamp.Now().Sub(begin)} })
		}
	})
	for _, want := range []time.Duration{-ms, ms, 2 * ms, 3 * ms} {
		got := check.Receive(t, "a timer (is the timerfd watched?)", runs)
		check.Equal(t, "the next timer's delay", want, got.due)
		check.NotEarly(t, "the callback", want, got.at)
	}
	check.Error(t, "already running", l.Close())
}
