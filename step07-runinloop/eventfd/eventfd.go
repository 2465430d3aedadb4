//go:build linux

// Package eventfd is a doorbell for a thread that sleeps in epoll_wait. An
// eventfd is a counter in the kernel, and is readable while it is above zero.
package eventfd

import (
	"encoding/binary"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// An Eventfd may be woken by any goroutine. The other methods are for its owner.
type Eventfd struct {
	// mu keeps Close from coming between Wake's look at fd and its write. The
	// number could by then belong to somebody's socket.
	mu sync.Mutex
	fd int // -1 once closed
}

// New calls unix.Eventfd, for a counter at 0, with EFD_NONBLOCK and EFD_CLOEXEC.
// As in step 03, an error names the system call, by way of os.NewSyscallError.
func New() (*Eventfd, error) {
	fd, err := unix.Eventfd(0, unix.EFD_NONBLOCK|unix.EFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("eventfd", err)
	}
	return &Eventfd{fd: fd}, nil
}

// Wake adds 1 to the counter, by writing it as 8 bytes in the machine's own byte
// order, under the lock. After Close it does nothing.
func (e *Eventfd) Wake() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.fd < 0 {
		return
	}
	// The write cannot fail unless other code has closed our descriptor. That
	// is a bug, and hiding it would leave the loop asleep for ever.
	if _, err := unix.Write(e.fd, binary.NativeEndian.AppendUint64(nil, 1)); err != nil {
		panic(os.NewSyscallError("write", err))
	}
}

// Drain reads the counter, which sets it back to zero however many Wakes there
// were. Finding it at zero already (EAGAIN) is no error.
func (e *Eventfd) Drain() error {
	var buf [8]byte
	if _, err := unix.Read(e.fd, buf[:]); err != unix.EAGAIN {
		return os.NewSyscallError("read", err)
	}
	return nil
}

// Close releases the descriptor, and sets fd to -1, under the lock.
func (e *Eventfd) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	fd := e.fd
	e.fd = -1
	return os.NewSyscallError("close", unix.Close(fd))
}

// The rest of this file arrives finished.

// FD returns the descriptor, for a poller to watch.
func (e *Eventfd) FD() int { return e.fd }
