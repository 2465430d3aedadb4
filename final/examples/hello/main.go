// Hello runs a timer, cancels a timeout, and stops.
package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"example.com/timerlab/final/timer"
)

func main() {
	timers := timer.NewManager()

	timers.RunAfter(10*time.Millisecond, func() { fmt.Println("hello") })
	timeout := timers.RunAfter(time.Minute, func() { fmt.Println("timed out") })
	timers.RunAfter(50*time.Millisecond, func() {
		fmt.Println("timeout cancelled:", timers.Cancel(timeout))
		_ = timers.Close() // This ends Run.
	})

	// Callbacks run here, one at a time.
	if err := timers.Run(context.Background()); err != nil {
		log.Fatal(err)
	}
}
