package main

import (
	"context"
	"errors"
	"time"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/internal/measure"
	"example.com/timerlab/final/timer"
)

const delay = 200 * time.Microsecond

// contender measures the lateness of one kind of timer, for about window.
type contender struct {
	name string
	run  func(window time.Duration) ([]time.Duration, error)
}

var (
	afterFunc = contender{"time.AfterFunc", onAfterFunc}
	onLinux   = []contender{{"Loop", onLoop(0)}, {"Loop, spinning", onLoop(100 * time.Microsecond)}, afterFunc}
	elsewhere = []contender{{"Manager", onManager}, afterFunc}
)

func compare(contenders []contender, window time.Duration) (table string, err error) {
	var series []measure.Series
	for _, c := range contenders {
		late, err := c.run(window)
		if err != nil {
			return "", err
		}
		series = append(series, measure.Series{Name: c.name, Values: late})
	}
	return measure.Heading("", series) + measure.Summary(series), nil
}

// chain has each timer set the next, through after, until window has passed. It
// then hands done how late each was. Every contender goes by the same clock.
func chain(window time.Duration, after func(func()), done func(late []time.Duration)) {
	var (
		late     []time.Duration
		deadline time.Time
		fire     func()
	)
	end := time.Now().Add(window)
	next := func() {
		deadline = time.Now().Add(delay)
		after(fire)
	}
	fire = func() {
		late = append(late, time.Since(deadline))
		if deadline.Before(end) {
			next()
		} else {
			done(late)
		}
	}
	next()
}

func onAfterFunc(window time.Duration) ([]time.Duration, error) {
	result := make(chan []time.Duration)
	chain(window, func(fn func()) { time.AfterFunc(delay, fn) }, func(late []time.Duration) { result <- late })
	return <-result, nil
}

func onManager(window time.Duration) ([]time.Duration, error) {
	return onRunner(timer.NewManager(), window)
}

func onLoop(spin time.Duration) func(time.Duration) ([]time.Duration, error) {
	return func(window time.Duration) ([]time.Duration, error) {
		loop, err := eventloop.New(eventloop.WithSpin(spin))
		if err != nil {
			return nil, err
		}
		return onRunner(loop, window)
	}
}

func onRunner(r timer.Runner, window time.Duration) (result []time.Duration, err error) {
	chain(window, func(fn func()) { r.RunAfter(delay, fn) }, func(late []time.Duration) {
		result = late
		_ = r.Close() // This ends Run, which reports any failure to close.
	})
	err = r.Run(context.Background())
	return result, errors.Join(err, r.Close())
}
