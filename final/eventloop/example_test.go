package eventloop_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/timer"
)

// A program that needs only timers can use a Loop where there is one, and a
// Manager everywhere else.
func ExampleNew() {
	var timers interface {
		timer.Scheduler
		Run(context.Context) error
	}
	switch loop, err := eventloop.New(); {
	case errors.Is(err, errors.ErrUnsupported):
		timers = timer.NewManager()
	case err != nil:
		log.Fatal(err)
	default:
		defer func() { _ = loop.Close() }()
		timers = loop
	}

	ctx, stop := context.WithCancel(context.Background())
	timers.RunAfter(time.Millisecond, func() { fmt.Println("ring") })
	timers.RunAfter(2*time.Millisecond, stop)
	fmt.Println(timers.Run(ctx))
	// Output:
	// ring
	// context canceled
}

func ExampleEvents() {
	events := eventloop.Readable | eventloop.Hangup
	fmt.Println(events, events&eventloop.Writable != 0)
	// Output: Readable|Hangup false
}
