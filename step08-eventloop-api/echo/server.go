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
)

// No call on a socket may block the loop, and no child may inherit one.
const socketFlags = unix.SOCK_NONBLOCK | unix.SOCK_CLOEXEC

// acceptPause is how long new clients are left waiting when there is no room for
// them.
const acceptPause = 100 * time.Millisecond

// A Server is a listening socket and its clients.
type Server struct {
	loop     Loop
	idle     time.Duration
	listener poller.Channel // the listening socket; its FD is -1 once closed
	addr     netip.AddrPort
	conns    map[*conn]bool // only the loop's thread touches it
}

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
// has stopped for the last time.
func (s *Server) Close() error {
	err := unix.Close(s.listener.FD)
	s.listener.FD = -1
	for c := range s.conns {
		err = errors.Join(err, unix.Close(c.channel.FD))
	}
	clear(s.conns)
	return os.NewSyscallError("close", err)
}

// The rest of this file arrives finished.

// Listen is ListenOn for 127.0.0.1 and port 0, which means any free port.
func Listen(l Loop, idle time.Duration) (*Server, error) {
	return ListenOn(l, netip.MustParseAddrPort("127.0.0.1:0"), idle)
}

// Addr returns the address for clients to dial.
func (s *Server) Addr() netip.AddrPort { return s.addr }
