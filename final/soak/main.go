// Soak runs seeded, mixed timer operations from several goroutines against a
// real Loop, or a Manager where there is no Loop. It fails if a timer or a
// member of an IdleSet is lost, doubled or early, or if memory or descriptors grow.
// Then it checks that no backlog grows on a saturated Loop, or under a driver with
// a fixed rate.
//
//	go run ./final/soak [-ops N] [-goroutines N] [-timers N] [-seed N]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/timer"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr, portable)
	stop()
	os.Exit(status)
}

func portable() (timer.Runner, error) { return eventloop.NewPortable() }

// run returns the exit status: 0 for a pass, 1 for a failure, 2 for bad usage.
func run(ctx context.Context, args []string, stdout, stderr io.Writer, open func() (timer.Runner, error)) int {
	var c config
	flags := flag.NewFlagSet("soak", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Int64Var(&c.ops, "ops", 100_000_000, "operations in all")
	flags.IntVar(&c.goroutines, "goroutines", 4, "goroutines that share the operations")
	flags.IntVar(&c.timers, "timers", 100_000, "most timers pending at once")
	flags.Uint64Var(&c.seed, "seed", 1, "seed for the choice of operations")
	flags.DurationVar(&c.patience, "patience", time.Minute, "how long a checkpoint waits before it reports a hang")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	if err := c.validate(flags.Args()); err != nil {
		_, _ = fmt.Fprintln(stderr, "soak:", err)
		return 2
	}
	if err := soak(ctx, c, open, stdout); err != nil {
		_, _ = fmt.Fprintf(stderr, "FAIL with seed %d: %v\n", c.seed, err)
		return 1
	}
	return 0
}

type config struct {
	ops                int64
	goroutines, timers int
	seed               uint64
	patience           time.Duration
}

func (c config) validate(extra []string) error {
	switch {
	case len(extra) > 0:
		return fmt.Errorf("unexpected argument %q; -h lists the flags", extra[0])
	case c.ops < 1 || c.goroutines < 1 || c.patience <= 0:
		return errors.New("-ops, -goroutines and -patience must be positive")
	case c.timers < c.goroutines || c.timers >= timer.MaxTimers:
		return fmt.Errorf("-timers must be at least -goroutines, and less than %d", timer.MaxTimers)
	}
	return nil
}
