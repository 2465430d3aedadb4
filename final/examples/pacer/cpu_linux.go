package main

import (
	"os"
	"syscall"
	"time"
)

// cpuTime returns the CPU time that the process has used, in user and kernel mode.
func cpuTime() (time.Duration, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), os.NewSyscallError("getrusage", err)
}
