package eventloop_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"example.com/timerlab/final/eventloop"
)

// A program that needs only timers can use a Loop where there is one, and a
// Manager everywhere else.
func ExampleNewPortable() {
	timers, err := eventloop.NewPortable()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = timers.Close() }()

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
