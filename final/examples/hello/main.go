// Hello runs a timer, cancels a timeout, and stops.
package main

import (
	"context"
	"fmt"
	"time"

	"example.com/timerlab/final/timer"
)

func main() {
	ctx, stop := context.WithCancel(context.Background())
	timers := timer.NewManager()

	timers.RunAfter(10*time.Millisecond, func() { fmt.Println("hello") })
	timeout := timers.RunAfter(time.Minute, func() { fmt.Println("timed out") })
	timers.RunAfter(50*time.Millisecond, func() {
		fmt.Println("timeout cancelled:", timers.Cancel(timeout))
		stop()
	})

	fmt.Println("stopped:", timers.Run(ctx)) // Callbacks run here, one at a time.
}
