//go:build linux

// Package doorbell wakes a thread that sleeps in epoll, through a pipe.
package doorbell

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// A Bell is a pipe that is readable while a wake-up is waiting.
type Bell struct {
	readEnd, writeEnd int
}

// New makes the pipe.
func New() (*Bell, error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_NONBLOCK|unix.O_CLOEXEC); err != nil {
		return nil, os.NewSyscallError("pipe2", err)
	}
	return &Bell{readEnd: ends[0], writeEnd: ends[1]}, nil
}

// FD returns the descriptor for a poller to watch.
func (b *Bell) FD() int { return b.readEnd }

// Wake makes FD readable.
func (b *Bell) Wake() error {
	if _, err := unix.Write(b.writeEnd, []byte{1}); err != unix.EAGAIN {
		return os.NewSyscallError("write", err)
	}
	return nil
}

// Drain makes FD unreadable.
func (b *Bell) Drain() error {
	var buf [1024]byte
	for {
		n, err := unix.Read(b.readEnd, buf[:])
		if err == unix.EAGAIN {
			return nil
		}
		if n < len(buf) {
			return os.NewSyscallError("read", err)
		}
	}
}

// Close releases the pipe.
func (b *Bell) Close() error {
	err := errors.Join(unix.Close(b.readEnd), unix.Close(b.writeEnd))
	b.readEnd, b.writeEnd = -1, -1
	return os.NewSyscallError("close", err)
}
