package main

// README.md quotes these.

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"example.com/timerlab/final/timer"
)

func Example_manualClock() {
	clock := timer.NewManualClock()
	timers := timer.NewManager(timer.WithClock(clock))

	idle := timers.RunAfter(time.Minute, func() { fmt.Println("idle at", clock.Now()) })
	clock.AdvanceAndRun(45*time.Second, timers)
	timers.Refresh(idle) // The client spoke.
	clock.AdvanceAndRun(time.Hour, timers)
	// Output: idle at T+1m45s
}

type session struct{ user string }

func Example_conditionTimers() {
	clock := timer.NewManualClock()
	timers := timer.NewManager(timer.WithClock(clock))

	ctx, logOut := context.WithCancel(context.Background())
	timer.RunEveryContext(ctx, timers, time.Second, func() { fmt.Println("ping") })
	ada := &session{user: "ada"}
	timer.RunEveryWeak(timers, time.Second, ada, func(s *session) { fmt.Println("save", s.user) })

	clock.AdvanceAndRun(time.Second, timers)
	logOut()
	runtime.KeepAlive(ada) // Its last use.
	runtime.GC()
	clock.AdvanceAndRun(time.Hour, timers)
	fmt.Println("timers left:", timers.Len())
	// Output:
	// ping
	// save ada
	// timers left: 0
}
