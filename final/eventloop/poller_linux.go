package eventloop

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/timerlab/final/internal/core"
)

// epoll is Linux's poller: an epoll set that holds the watched descriptors, a
// timerfd for the alarm, and an eventfd for unblock.
//
// Neither of those is ever read, which saves a system call on each wake-up.
// Setting the timerfd clears it, and that comes before the next sleep. The
// eventfd is edge-triggered, so each write is reported once.
type epoll struct {
	// Fixed by newPoller.
	epollFD, timerFD, eventFD int             // -1 if it failed before them
	file                      *os.File        // owns epollFD, and has the runtime's poller watch it
	conn                      syscall.RawConn // file's

	// mu guards closed, and keeps unblock from writing to a number that close has
	// given up. The File does the same for unpark.
	mu     sync.Mutex
	closed bool

	watching atomic.Bool // set by the first add, before it tells the kernel

	// Owned by Run.
	armed  core.Time // what the timerfd was last set to
	raw    []unix.EpollEvent
	events []event
}

// firstPollSize is how many events a new loop has room for. poll makes more.
const firstPollSize = 64

// ownKey is what the timerfd and the eventfd report under. No Channel has it.
const ownKey = -1

// The runtime opens its own poller at first need, and ends the program if it has
// no descriptors for that. A timer makes it do so now, and not in the middle of
// New, which must be able to report that they have run out.
func init() { time.AfterFunc(time.Hour, func() {}).Stop() }

func newPoller() (poller, error) {
	p := &epoll{epollFD: -1, timerFD: -1, eventFD: -1, raw: make([]unix.EpollEvent, firstPollSize)}
	if err := p.open(); err != nil {
		return nil, errors.Join(err, p.close())
	}
	return p, nil
}

func (p *epoll) open() (err error) {
	p.epollFD, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return os.NewSyscallError("epoll_create1", err)
	}
	// Only a non-blocking File is given to the runtime's poller.
	err = os.NewSyscallError("fcntl", unix.SetNonblock(p.epollFD, true))
	p.file = os.NewFile(uintptr(p.epollFD), "epoll")
	if err != nil {
		return err
	}
	// NewFile hides a refusal by the runtime's poller, and this reveals it.
	if err := p.file.SetReadDeadline(time.Time{}); err != nil {
		return fmt.Errorf("epoll_ctl: the runtime's poller refused the loop: %w", err)
	}
	p.conn, err = p.file.SyscallConn()
	if err != nil {
		return err
	}
	p.timerFD, err = unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_CLOEXEC)
	if err != nil {
		return os.NewSyscallError("timerfd_create", err)
	}
	p.eventFD, err = unix.Eventfd(0, unix.EFD_CLOEXEC)
	if err != nil {
		return os.NewSyscallError("eventfd", err)
	}
	return errors.Join(
		p.control(unix.EPOLL_CTL_ADD, p.timerFD, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: ownKey}),
		p.control(unix.EPOLL_CTL_ADD, p.eventFD, &unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLET, Fd: ownKey}),
	)
}

// close closes as much as open has opened.
func (p *epoll) close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	if p.file != nil {
		err = p.file.Close()
	}
	for _, fd := range []int{p.timerFD, p.eventFD} {
		if fd >= 0 {
			err = errors.Join(err, os.NewSyscallError("close", unix.Close(fd)))
		}
	}
	return err
}

func (p *epoll) arm(when core.Time) error {
	if when == p.armed {
		return nil // It has yet to ring, since the loop never waits for a time that is past.
	}
	// Zero would disarm it, and a 32-bit kernel counts seconds in an int32.
	wait := min(max(when.Sub(core.Now()), 1), math.MaxInt32*time.Second)
	spec := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(wait))}
	if err := unix.TimerfdSettime(p.timerFD, 0, &spec, nil); err != nil {
		return os.NewSyscallError("timerfd_settime", err)
	}
	p.armed = when
	return nil
}

func (p *epoll) poll() ([]event, error) {
	if !p.watching.Load() {
		return nil, nil // A loop of timers and tasks alone need not ask the kernel.
	}
	// This call cannot block, so it can be a raw one. An ordinary one would wake
	// the runtime's monitor thread after each sleep.
	n, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT,
		uintptr(p.epollFD), uintptr(unsafe.Pointer(&p.raw[0])), uintptr(len(p.raw)), 0, 0, 0)
	if errno != 0 {
		return nil, os.NewSyscallError("epoll_wait", errno)
	}
	if int(n) == len(p.raw) {
		// There may be more. Watches are level-triggered, so asking again, with
		// more room, reports these too.
		p.raw = make([]unix.EpollEvent, 2*n)
		return p.poll()
	}
	p.events = p.events[:0]
	for _, raw := range p.raw[:n] {
		if raw.Fd != ownKey {
			p.events = append(p.events, event{watchKey{raw.Fd, raw.Pad}, fromEpoll(raw.Events)})
		}
	}
	return p.events, nil
}

// park has the runtime wait for epollFD as it waits for a socket. That wait is
// edge-triggered: an event that done has seen and ignored does not end it.
func (p *epoll) park(done func(uintptr) bool) error {
	err := p.conn.Read(done)
	if errors.Is(err, os.ErrDeadlineExceeded) { // That was unpark.
		err = p.file.SetReadDeadline(time.Time{})
	}
	if err != nil {
		return fmt.Errorf("waiting for epoll: %w", err)
	}
	return nil
}

// longAgo has a monotonic reading, which halves the cost of comparing it with now.
var longAgo = time.Now().Add(-100 * 365 * 24 * time.Hour)

// unpark makes no system call: a deadline in the past has the runtime ready the
// goroutine directly. It can fail only after close, when nobody is parked.
func (p *epoll) unpark() { _ = p.file.SetReadDeadline(longAgo) }

// block leaves the watches' events to the poll that follows.
func (p *epoll) block() error {
	_, err := unix.EpollWait(p.epollFD, p.raw[:1], -1)
	if errors.Is(err, unix.EINTR) {
		return nil // A signal, or a stop and continue. The next turn sleeps again.
	}
	return os.NewSyscallError("epoll_wait", err)
}

func (p *epoll) unblock() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		var one [8]byte
		binary.NativeEndian.PutUint64(one[:], 1)
		_, _ = unix.Write(p.eventFD, one[:]) // Its 64-bit count never fills.
	}
}

func (p *epoll) add(key watchKey, events Events) error {
	p.watching.Store(true)
	err := p.control(unix.EPOLL_CTL_ADD, int(key.fd), toEpoll(key, events))
	switch { // The kernel's words for these point the wrong way.
	case errors.Is(err, unix.EPERM):
		return fmt.Errorf("a regular file, or another that is always ready, cannot be watched: %w", err)
	case errors.Is(err, unix.EEXIST):
		return fmt.Errorf("already watched by this loop: %w", err)
	case errors.Is(err, unix.EINVAL):
		return fmt.Errorf("its file has the 500 watches that the kernel allows, or is this loop's own: %w", err)
	}
	return err
}

func (p *epoll) modify(key watchKey, events Events) error {
	return p.control(unix.EPOLL_CTL_MOD, int(key.fd), toEpoll(key, events))
}

func (p *epoll) remove(key watchKey) error { return p.control(unix.EPOLL_CTL_DEL, int(key.fd), nil) }

func (p *epoll) control(op, fd int, e *unix.EpollEvent) error {
	return os.NewSyscallError("epoll_ctl", unix.EpollCtl(p.epollFD, op, fd, e))
}

// epollBits holds epoll's bit for each of ours, in order.
var epollBits = [...]uint32{unix.EPOLLIN, unix.EPOLLOUT, unix.EPOLLHUP, unix.EPOLLERR}

func toEpoll(key watchKey, events Events) *unix.EpollEvent {
	e := &unix.EpollEvent{Fd: key.fd, Pad: key.serial}
	for i, bit := range epollBits {
		if events&(1<<i) != 0 {
			e.Events |= bit
		}
	}
	return e
}

func fromEpoll(bits uint32) (events Events) {
	for i, bit := range epollBits {
		if bits&bit != 0 {
			events |= 1 << i
		}
	}
	return events
}
