//go:build linux

// Package timerfd wraps Linux's timer descriptor: a file that becomes readable
// when a deadline passes. Every error names the system call that failed, by way
// of os.NewSyscallError.
package timerfd

import (
	"encoding/binary"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// A ClockID names one of the kernel's clocks.
type ClockID int32

const (
	// Monotonic counts from boot, and nobody can set it.
	Monotonic ClockID = unix.CLOCK_MONOTONIC
	// Realtime is the wall clock. It counts from the Unix epoch.
	Realtime ClockID = unix.CLOCK_REALTIME
)

// A Spec is a timer's setting: the kernel's itimerspec.
type Spec struct {
	Value    time.Duration // the first expiration; zero disarms the timer
	Interval time.Duration // the time between later ones; zero means no more
}

// A Timerfd is one kernel timer.
type Timerfd struct {
	fd int // -1 once closed, since the kernel reuses descriptor numbers
}

// Create makes a disarmed timer with timerfd_create. The descriptor is
// non-blocking (TFD_NONBLOCK), so that Read never waits, and is closed on exec
// (TFD_CLOEXEC).
func Create(id ClockID) (*Timerfd, error) {
	fd, err := unix.TimerfdCreate(int(id), unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("timerfd_create", err)
	}
	return &Timerfd{fd: fd}, nil
}

// Set arms the timer to expire s.Value from now, and returns the old setting.
// Expirations that have not been read are forgotten.
func (t *Timerfd) Set(s Spec) (old Spec, err error) {
	return t.settime(0, s)
}

// settime calls timerfd_settime, and returns the old setting. A duration that
// the kernel's seconds cannot hold, on a 32-bit system, is an error.
func (t *Timerfd) settime(flags int, s Spec) (Spec, error) {
	// Recipe: convert each duration d with unix.TimeToTimespec(time.Unix(0, int64(d))),
	// which refuses what NsecToTimespec would cut short. toSpec converts back.
	value, err1 := unix.TimeToTimespec(time.Unix(0, int64(s.Value)))
	interval, err2 := unix.TimeToTimespec(time.Unix(0, int64(s.Interval)))
	var old unix.ItimerSpec
	err := errors.Join(err1, err2)
	if err == nil {
		err = unix.TimerfdSettime(t.fd, flags, &unix.ItimerSpec{Value: value, Interval: interval}, &old)
	}
	return toSpec(old), os.NewSyscallError("timerfd_settime", err)
}

// Read returns how often the timer has expired since it was last read or set,
// and clears that count. The kernel hands it over as 8 bytes in the machine's
// own byte order. EAGAIN, "nothing to read", is a count of 0 and no error.
func (t *Timerfd) Read() (uint64, error) {
	var buf [8]byte
	_, err := unix.Read(t.fd, buf[:])
	if err == unix.EAGAIN {
		return 0, nil
	}
	return binary.NativeEndian.Uint64(buf[:]), os.NewSyscallError("read", err)
}

// Close releases the descriptor. Every later call fails.
func (t *Timerfd) Close() error {
	fd := t.fd
	t.fd = -1
	return os.NewSyscallError("close", unix.Close(fd))
}

// The rest of this file arrives finished.

// FD returns the descriptor, for a poller to watch.
func (t *Timerfd) FD() int { return t.fd }

// Now reads a kernel clock with clock_gettime, as the time since its zero.
func Now(id ClockID) (time.Duration, error) {
	var ts unix.Timespec
	err := unix.ClockGettime(int32(id), &ts)
	return time.Duration(ts.Nano()), os.NewSyscallError("clock_gettime", err)
}

// SetAbsolute is Set with the flag TFD_TIMER_ABSTIME: s.Value is a reading of
// the timer's clock, as Now returns it.
func (t *Timerfd) SetAbsolute(s Spec) (old Spec, err error) {
	return t.settime(unix.TFD_TIMER_ABSTIME, s)
}

// Get returns the time left and the interval, from timerfd_gettime.
func (t *Timerfd) Get() (Spec, error) {
	var current unix.ItimerSpec
	err := unix.TimerfdGettime(t.fd, &current)
	return toSpec(current), os.NewSyscallError("timerfd_gettime", err)
}

// toSpec converts the kernel's seconds and nanoseconds to durations.
func toSpec(s unix.ItimerSpec) Spec {
	return Spec{Value: time.Duration(s.Value.Nano()), Interval: time.Duration(s.Interval.Nano())}
}
