//go:build !linux

package main

import (
	"time"

	"example.com/timerlab/.kit/demo"
)

func cpuTime() (time.Duration, error) { return 0, demo.ErrNeedsLinux }
