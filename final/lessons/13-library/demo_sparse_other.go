//go:build !linux

package main

import "example.com/timerlab/.kit/demo"

func sparseTimers(int) demo.Part { return demo.NeedsLinux("Ten thousand timers a second") }
