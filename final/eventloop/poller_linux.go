package eventloop

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"example.com/timerlab/final/internal/core"
)

// poller is everything that the loop asks of the kernel.
//
// The timerfd and the eventfd are edge-triggered and never read, which saves a
// system call on each wake-up. Every expiry and every write is a new edge,
// setting a timerfd clears its count, and the eventfd's has 64 bits to fill.
type poller struct {
	// These are fixed by newPoller.
	epollFD, timerFD, eventFD int      // -1 if newPoller failed before them
	file                      *os.File // owns epollFD, and has the runtime's poller watch it
	conn                      syscall.RawConn
	poll                      func(uintptr) bool // p.pollOnce, made once to save an allocation

	// mu keeps wake, which any goroutine may call at any time, from writing to
	// a number that close has given up. Loop.mu does that for add, modify and
	// remove.
	mu     sync.RWMutex
	closed bool

	// These are owned by Run.
	armed  core.Time     // zero unless the timerfd is set and has yet to fire
	found  int           // how many of raw the last poll filled
	errno  syscall.Errno // or why it failed
	raw    [budget]unix.EpollEvent
	events [budget]event
}

// The loop's own descriptors report under numbers that no Channel can have.
const (
	timerKey = -1
	eventKey = -2
)

// The runtime opens its own poller at first need, and ends the program if it has
// no descriptors for that. A timer makes it do so now, and not in the middle of
// New, which must be able to report that they have run out.
func init() { time.AfterFunc(time.Hour, func() {}).Stop() }

func threadID() int64 { return int64(unix.Gettid()) }

func newPoller() (*poller, error) {
	p := &poller{epollFD: -1, timerFD: -1, eventFD: -1}
	if err := p.open(); err != nil {
		return nil, errors.Join(err, p.close())
	}
	return p, nil
}

func (p *poller) open() (err error) {
	if p.epollFD, err = unix.EpollCreate1(unix.EPOLL_CLOEXEC); err != nil {
		return os.NewSyscallError("epoll_create1", err)
	}
	// Only a non-blocking File is given to the runtime's poller.
	err = os.NewSyscallError("fcntl", unix.SetNonblock(p.epollFD, true))
	p.file, p.poll = os.NewFile(uintptr(p.epollFD), "epoll"), p.pollOnce
	if err != nil {
		return err
	}
	// NewFile hides a refusal by the runtime's poller, and this reveals it.
	if err := p.file.SetReadDeadline(time.Time{}); err != nil {
		return fmt.Errorf("epoll_ctl: the runtime's poller refused the loop: %w", err)
	}
	if p.conn, err = p.file.SyscallConn(); err != nil {
		return err
	}
	if p.timerFD, err = unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_CLOEXEC|unix.TFD_NONBLOCK); err != nil {
		return os.NewSyscallError("timerfd_create", err)
	}
	if p.eventFD, err = unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK); err != nil {
		return os.NewSyscallError("eventfd", err)
	}
	const edge = unix.EPOLLIN | unix.EPOLLET
	if err := p.control(unix.EPOLL_CTL_ADD, p.timerFD, &unix.EpollEvent{Events: edge, Fd: timerKey}); err != nil {
		return err
	}
	return p.control(unix.EPOLL_CTL_ADD, p.eventFD, &unix.EpollEvent{Events: edge, Fd: eventKey})
}

func (p *poller) close() (err error) {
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

func (p *poller) wake() {
	p.mu.RLock()
	defer p.mu.RUnlock()
	if !p.closed {
		var one [8]byte
		binary.NativeEndian.PutUint64(one[:], 1)
		// This can fail only after 2^64 wake-ups.
		_, _ = unix.Write(p.eventFD, one[:])
	}
}

// arm sets the timerfd to fire at when, unless it is set to that already.
func (p *poller) arm(when core.Time) error {
	if when == p.armed {
		return nil
	}
	// Zero would disarm it, and a 32-bit kernel counts seconds in an int32.
	// An alarm that comes early for that reason is simply set again.
	wait := min(max(when.Sub(core.Now()), 1), math.MaxInt32*time.Second)
	spec := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(wait))}
	if err := unix.TimerfdSettime(p.timerFD, 0, &spec, nil); err != nil {
		return os.NewSyscallError("timerfd_settime", err)
	}
	p.armed = when
	return nil
}

// wait returns the events of watched descriptors, which are good until the next
// call. If sleep is set it waits in the kernel for one, for the timerfd, or for wake.
func (p *poller) wait(sleep bool) ([]event, error) {
	timeout := 0
	if sleep {
		timeout = -1
	}
	n, err := unix.EpollWait(p.epollFD, p.raw[:], timeout)
	return p.collect(n, err)
}

// park is wait(true), but it is the goroutine that sleeps, not its thread: the
// runtime's poller wakes it when epollFD is readable.
func (p *poller) park() ([]event, error) {
	if err := p.conn.Read(p.poll); err != nil {
		return nil, fmt.Errorf("waiting for epoll: %w", err)
	}
	if p.errno != 0 {
		return p.collect(0, p.errno)
	}
	return p.collect(p.found, nil)
}

// pollOnce reports whether park is over. The call cannot block, so it can be a
// raw one; an ordinary one would wake the runtime's monitor thread each time.
func (p *poller) pollOnce(uintptr) bool {
	n, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT,
		uintptr(p.epollFD), uintptr(unsafe.Pointer(&p.raw[0])), uintptr(len(p.raw)), 0, 0, 0)
	p.found, p.errno = int(n), errno
	return n != 0
}

func (p *poller) collect(n int, err error) ([]event, error) {
	if errors.Is(err, unix.EINTR) {
		return nil, nil // A signal, or a stop and continue. The next turn waits again.
	} else if err != nil {
		return nil, os.NewSyscallError("epoll_wait", err)
	}
	events := p.events[:0]
	for _, raw := range p.raw[:n] {
		switch raw.Fd {
		case timerKey:
			p.armed = core.Time{}
		case eventKey:
		default:
			events = append(events, event{watchKey{raw.Fd, raw.Pad}, fromEpoll(raw.Events)})
		}
	}
	return events, nil
}

func (p *poller) add(key watchKey, events Events) error {
	err := p.control(unix.EPOLL_CTL_ADD, int(key.fd), toEpoll(key, events))
	switch { // The kernel's words for these two point the wrong way.
	case errors.Is(err, unix.EPERM):
		return fmt.Errorf("a regular file, or another that is always ready, cannot be watched: %w", err)
	case errors.Is(err, unix.EEXIST):
		return fmt.Errorf("already watched by this loop: %w", err)
	}
	return err
}

func (p *poller) modify(key watchKey, events Events) error {
	return p.control(unix.EPOLL_CTL_MOD, int(key.fd), toEpoll(key, events))
}

func (p *poller) remove(key watchKey) error { return p.control(unix.EPOLL_CTL_DEL, int(key.fd), nil) }

func (p *poller) control(op, fd int, e *unix.EpollEvent) error {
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
