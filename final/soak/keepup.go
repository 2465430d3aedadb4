package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"time"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/internal/work"
	"example.com/timerlab/final/timer"
)

const (
	// Each of these is more than any budget of the library's.
	eventsPerTurn = 600
	addedPerFrame = 500

	mostTurnsBehind = 50
	frame           = time.Second / 60

	opsPerItem = 50 // so that this part takes less time than the first
)

// keepUp loads two drivers steadily, with each kind of work, and fails if one falls behind.
func keepUp(ctx context.Context, c config, kinds map[string]work.Kind, open func() (timer.Runner, error), out io.Writer) error {
	items := c.ops/opsPerItem + 1
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		late := atFixedRate(ctx, kinds[name], items)
		_, _ = fmt.Fprintf(out, "%s, at 60 passes a second: at most %v late\n", name, late.Round(time.Millisecond))
		if late > 2*frame {
			return fmt.Errorf("backlog: %s fell behind a driver with a fixed rate", name)
		}

		s, err := open()
		if err != nil {
			return err
		}
		turns := int64(0)
		if loop, ok := s.(*eventloop.Loop); ok {
			turns, err = saturated(ctx, loop, kinds[name], items)
			_, _ = fmt.Fprintf(out, "%s, on a saturated Loop: at most %d turns behind\n", name, turns)
		}
		if err := errors.Join(err, s.Close(), ctx.Err()); err != nil {
			return err
		}
		if turns > mostTurnsBehind {
			return fmt.Errorf("backlog: %s fell behind on a saturated Loop", name)
		}
	}
	return nil
}

// atFixedRate drives a Manager as a game does, and returns the worst lateness.
func atFixedRate(ctx context.Context, kind work.Kind, items int64) (worst time.Duration) {
	clock := timer.NewManualClock()
	m := timer.NewManager(timer.WithClock(clock))
	add := kind(m, time.Second, func(due timer.Timestamp) { worst = max(worst, m.Now().Sub(due)) })
	for added := int64(0); ctx.Err() == nil && (added < items || m.Len() > 0); added += addedPerFrame {
		for range min(addedPerFrame, items-added) {
			add()
		}
		clock.Advance(frame)
		m.RunExpired()
	}
	return worst
}

// saturated has every event of a loop that is never idle add a piece of work.
// It returns the largest backlog, in turns.
func saturated(ctx context.Context, loop *eventloop.Loop, kind work.Kind, items int64) (turns int64, err error) {
	var added, done int64
	add := kind(loop, 1, func(timer.Timestamp) { done++ })
	onEvent := func(eventloop.Events) {
		add()
		added++
		turns = max(turns, (added-done)/eventsPerTurn)
		if added == items {
			loop.Quit()
		}
	}
	for range eventsPerTurn {
		readEnd, writeEnd, err := os.Pipe() // An empty pipe is always writable.
		if err != nil {
			return 0, err
		}
		defer func() {
			_ = readEnd.Close()
			_ = writeEnd.Close()
		}()
		if _, err := loop.Watch(int(writeEnd.Fd()), eventloop.Writable, onEvent); err != nil {
			return 0, err
		}
	}
	err = loop.Run(ctx)
	return turns, err
}
