package main

import (
	"time"

	"golang.org/x/sys/unix"

	"example.com/timerlab/step03-timerfd/timerfd"
)

// cpuTime reads the clock that runs only while one of the process's threads does.
func cpuTime() (time.Duration, error) { return timerfd.Now(unix.CLOCK_PROCESS_CPUTIME_ID) }
