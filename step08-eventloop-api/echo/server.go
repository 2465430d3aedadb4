//go:build linux

// Package echo is a TCP server that sends back what it receives, and drops a
// client that has been silent for too long. Sockets and timers share one loop,
// so it needs no lock, and no goroutine for each client.
package echo

import (
	"errors"
	"net/netip"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"example.com/timerlab/step03-timerfd/poller"
	"example.com/timerlab/step08-eventloop-api/eventloop"
)

// No call on a socket may block the loop, and no child may inherit one.
const socketFlags = unix.SOCK_NONBLOCK | unix.SOCK_CLOEXEC

// acceptPause is how long new clients are left waiting when there is no room for
// them.
const acceptPause = 100 * time.Millisecond

// A Server listens on loopback.
type Server struct {
	loop     *eventloop.EventLoop
	idle     time.Duration
	listener poller.Channel // the listening socket; its FD is -1 once closed
	addr     netip.AddrPort
	conns    map[*conn]bool // only the loop's thread touches it
}

// Listen opens a TCP socket, binds it, and has l call accept whenever it is
// readable. Clients are dropped after idle of silence. On an error nothing is
// left open.
func Listen(l *eventloop.EventLoop, idle time.Duration) (*Server, error) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|socketFlags, 0)
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	s := &Server{loop: l, idle: idle, conns: map[*conn]bool{}}
	s.listener = poller.Channel{FD: fd, Events: poller.Readable, OnRead: s.accept}
	if err := s.bind(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	l.Watch(&s.listener)
	return s, nil
}

// bind binds the socket to 127.0.0.1 and port 0, which lets the kernel choose a
// free one, starts listening, and asks getsockname for s.addr.
func (s *Server) bind() error {
	loopback := [4]byte{127, 0, 0, 1}
	if err := unix.Bind(s.listener.FD, &unix.SockaddrInet4{Addr: loopback}); err != nil {
		return os.NewSyscallError("bind", err)
	}
	if err := unix.Listen(s.listener.FD, unix.SOMAXCONN); err != nil {
		return os.NewSyscallError("listen", err)
	}
	name, err := unix.Getsockname(s.listener.FD)
	if err != nil {
		return os.NewSyscallError("getsockname", err)
	}
	s.addr = netip.AddrPortFrom(netip.AddrFrom4(loopback), uint16(name.(*unix.SockaddrInet4).Port))
	return nil
}

// Addr returns the address for clients to dial.
func (s *Server) Addr() netip.AddrPort { return s.addr }

// accept takes one new client with accept4, starts its idle timer and watches
// it. A client that has gone again (EAGAIN, ECONNABORTED) is no error. A lack of
// descriptors or memory (EMFILE, ENFILE, ENOBUFS, ENOMEM) calls for a pause.
func (s *Server) accept() error {
	fd, _, err := unix.Accept4(s.listener.FD, socketFlags)
	switch err {
	case nil:
	case unix.EAGAIN, unix.ECONNABORTED:
		return nil
	case unix.EMFILE, unix.ENFILE, unix.ENOBUFS, unix.ENOMEM:
		return s.pause()
	default:
		return os.NewSyscallError("accept4", err)
	}
	c := &conn{server: s}
	c.channel = poller.Channel{FD: fd, Events: poller.Readable, OnRead: c.handleRead, OnWrite: c.handleWrite}
	s.conns[c] = true
	c.keepAlive()
	return s.loop.Poller().Add(&c.channel)
}

// pause stops watching the listening socket, and watches it again after
// acceptPause. The clients that we have are served in the meantime.
func (s *Server) pause() error {
	s.loop.RunAfter(acceptPause, func() { s.loop.Watch(&s.listener) })
	return s.loop.Poller().Remove(&s.listener)
}

// Close closes the listening socket and every client's. Call it once the loop
// has stopped for good.
func (s *Server) Close() error {
	err := unix.Close(s.listener.FD)
	s.listener.FD = -1
	for c := range s.conns {
		err = errors.Join(err, unix.Close(c.channel.FD))
	}
	clear(s.conns)
	return os.NewSyscallError("close", err)
}
