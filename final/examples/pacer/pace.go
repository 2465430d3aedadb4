package main

import (
	"context"
	"errors"
	"time"

	"example.com/timerlab/final/eventloop"
)

// A pacer calls send every interval until ctx is done, or send fails. Each of
// them skips the ticks that it misses, so a stall is not followed by a burst.
type pacer struct {
	name string
	pace func(ctx context.Context, interval time.Duration, send func() error) error
}

var pacers = []pacer{
	{"Loop", loopPacer(0)},
	{"Loop, spinning", loopPacer(100 * time.Microsecond)},
	{"time.Ticker", paceWithTicker},
}

func loopPacer(spin time.Duration) func(context.Context, time.Duration, func() error) error {
	return func(ctx context.Context, interval time.Duration, send func() error) error {
		loop, err := eventloop.New(eventloop.WithSpin(spin))
		if err != nil {
			return err
		}
		var sendErr error
		// A UDP write waits only while the interface's queue is full, and
		// this loop has no other timer for it to hold up.
		loop.RunEvery(interval, func() {
			sendErr = send()
			if sendErr != nil {
				loop.Quit()
			}
		})
		err = loop.Run(ctx)
		if errors.Is(err, ctx.Err()) {
			err = nil
		}
		return errors.Join(sendErr, err, loop.Close())
	}
}

func paceWithTicker(ctx context.Context, interval time.Duration, send func() error) error {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
			if err := send(); err != nil {
				return err
			}
		}
	}
}
