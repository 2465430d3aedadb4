// Hello runs a timer on a Manager that drives itself.
package main

import (
	"fmt"
	"time"

	"example.com/timerlab/final/timer"
)

func main() {
	timers := timer.NewManager(timer.WithAutoRun())
	greeting := make(chan string, 1)
	timers.RunAfter(10*time.Millisecond, func() { greeting <- "hello" })
	fmt.Println(<-greeting)
}
