//go:build !linux

// Package echo is a TCP server that sends back what it receives, and drops a
// client that has been silent for too long. Without epoll the loop cannot watch
// sockets, so here each client has a goroutine, and the loop keeps the timers.
package echo

import (
	"context"
	"net"
	"net/netip"
	"time"
)

// acceptPause is how long new clients are left waiting after an error.
const acceptPause = 100 * time.Millisecond

// A Server is a listening socket and its clients. Its fields never change.
type Server struct {
	loop     Loop
	idle     time.Duration
	listener net.Listener
	open     context.Context // done once the server is closed
	cancel   context.CancelFunc
}

// ListenOn listens on addr with net.Listen, for "tcp4", and starts a goroutine
// for accept. Clients are dropped after idle of silence.
func ListenOn(l Loop, addr netip.AddrPort, idle time.Duration) (*Server, error) {
	listener, err := net.Listen("tcp4", addr.String())
	if err != nil {
		return nil, err
	}
	s := &Server{loop: l, idle: idle, listener: listener}
	s.open, s.cancel = context.WithCancel(context.Background())
	go s.accept()
	return s, nil
}

// accept starts a goroutine to serve each new client, until the server is closed.
// After an error it sleeps for acceptPause.
func (s *Server) accept() {
	for s.open.Err() == nil {
		if c, err := s.listener.Accept(); err == nil {
			go s.serve(c)
		} else {
			time.Sleep(acceptPause)
		}
	}
}

// serve echoes until a read or a write fails, and then cancels the client's idle
// timer and closes c. The timer starts at once, and is replaced before each echo.
// It drops the client by closing c, and so does closing the server.
func (s *Server) serve(c net.Conn) {
	drop := func() { _ = c.Close() } // a second Close fails, and does no harm
	defer drop()
	defer context.AfterFunc(s.open, drop)()
	idleTimer := s.loop.RunAfter(s.idle, drop)
	defer func() { s.loop.Cancel(idleTimer) }()
	buf := make([]byte, 512) // small, because an idle client keeps it
	for {
		n, err := c.Read(buf)
		if err != nil {
			return
		}
		s.loop.Cancel(idleTimer)
		idleTimer = s.loop.RunAfter(s.idle, drop)
		s.catchUp()
		if _, err := c.Write(buf[:n]); err != nil {
			return
		}
	}
}

// catchUp waits until the loop has run all that is queued, or the server is
// closed. Otherwise fast clients could queue functors without limit.
func (s *Server) catchUp() {
	done := make(chan struct{})
	s.loop.QueueInLoop(func() { close(done) })
	select {
	case <-done:
	case <-s.open.Done():
	}
}

// Close closes the listening socket and every client's.
func (s *Server) Close() error {
	s.cancel()
	return s.listener.Close()
}

// The rest of this file arrives finished.

// Listen is ListenOn for 127.0.0.1 and port 0, which means any free port.
func Listen(l Loop, idle time.Duration) (*Server, error) {
	return ListenOn(l, netip.MustParseAddrPort("127.0.0.1:0"), idle)
}

// Addr returns the address for clients to dial.
func (s *Server) Addr() netip.AddrPort { return netip.MustParseAddrPort(s.listener.Addr().String()) }
