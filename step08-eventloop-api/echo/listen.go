//go:build linux

package echo

import (
	"errors"
	"net/netip"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"example.com/timerlab/step03-timerfd/poller"
)

// ListenOn opens a TCP socket (AF_INET, SOCK_STREAM) with socketFlags, binds it to
// addr, which is an IPv4 address, and has l call accept whenever it is readable.
// Clients are dropped after idle of silence. On an error nothing is left open, and
// the error names the system call, by way of os.NewSyscallError.
func ListenOn(l Loop, addr netip.AddrPort, idle time.Duration) (*Server, error) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|socketFlags, 0)
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	s := &Server{loop: l, idle: idle, conns: map[*conn]bool{}}
	s.listener = poller.Channel{FD: fd, Events: poller.Readable, OnRead: s.accept}
	if err := s.bindTo(addr); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	l.Watch(&s.listener)
	return s, nil
}

// bindTo makes four calls on the socket:
//
//   - SetsockoptInt sets SO_REUSEADDR to 1, at the level SOL_SOCKET. Without
//     that, a restarted server is refused its port for a minute.
//   - Bind takes addr as a *unix.SockaddrInet4.
//   - Listen lets up to SOMAXCONN clients wait to be accepted.
//   - Getsockname gives s.addr, since port 0 lets the kernel choose.
func (s *Server) bindTo(addr netip.AddrPort) error {
	fd := s.listener.FD
	if err := unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1); err != nil {
		return os.NewSyscallError("setsockopt", err)
	}
	if err := unix.Bind(fd, &unix.SockaddrInet4{Addr: addr.Addr().As4(), Port: int(addr.Port())}); err != nil {
		return os.NewSyscallError("bind", err)
	}
	if err := unix.Listen(fd, unix.SOMAXCONN); err != nil {
		return os.NewSyscallError("listen", err)
	}
	name, err := unix.Getsockname(fd)
	if err != nil {
		return os.NewSyscallError("getsockname", err)
	}
	s.addr = netip.AddrPortFrom(addr.Addr(), uint16(name.(*unix.SockaddrInet4).Port))
	return nil
}
