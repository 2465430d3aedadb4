//go:build linux

package echo

import (
	"bytes"
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"example.com/timerlab/step03-timerfd/poller"
	"example.com/timerlab/step08-eventloop-api/eventloop"
)

// A conn is one client. Only the loop's thread touches it.
type conn struct {
	server    *Server
	channel   poller.Channel
	unsent    []byte // read, but not yet written back
	idleTimer eventloop.TimerID
}

// keepAlive replaces the idle timer with one that will drop the client a whole
// idle period from now. An error in dropping it goes to the loop's Fail.
func (c *conn) keepAlive() {
	loop := c.server.loop
	loop.Cancel(c.idleTimer) // the first time this is zero, and ignored
	c.idleTimer = loop.RunAfter(c.server.idle, func() {
		if err := c.drop(); err != nil {
			loop.Fail(err)
		}
	})
}

// handleRead reads once, unless earlier bytes are still unsent. Data keeps the
// client alive and goes to handleWrite. The end of the stream, or any error but
// EAGAIN, drops this client and no other.
func (c *conn) handleRead() error {
	if len(c.unsent) > 0 {
		return nil
	}
	var buf [16 << 10]byte
	n, err := unix.Read(c.channel.FD, buf[:])
	if err == unix.EAGAIN {
		return nil
	}
	if err != nil || n == 0 {
		return c.drop()
	}
	c.keepAlive()
	c.unsent = bytes.Clone(buf[:n])
	return c.handleWrite()
}

// handleWrite writes as much as the socket takes; any error but EAGAIN drops the
// client. While bytes are left the channel waits for Writable alone, and
// otherwise for Readable alone. A client that never reads thus blocks nobody,
// fills no memory, and soon counts as idle. Once all is sent, unsent becomes nil:
// an empty slice would keep the whole buffer for as long as the client stays.
func (c *conn) handleWrite() error {
	n, err := unix.Write(c.channel.FD, c.unsent)
	if err == nil {
		c.unsent = c.unsent[n:]
	} else if err != unix.EAGAIN {
		return c.drop()
	}
	want := poller.Writable
	if len(c.unsent) == 0 {
		want = poller.Readable
		c.unsent = nil
	}
	if want == c.channel.Events {
		return nil
	}
	c.channel.Events = want
	return c.server.loop.Poller().Modify(&c.channel)
}

// drop cancels the idle timer, forgets the client, stops watching its socket and
// closes it. A timer left behind would later close the same number again, when
// it may be another client's.
func (c *conn) drop() error {
	c.server.loop.Cancel(c.idleTimer)
	delete(c.server.conns, c)
	err := c.server.loop.Poller().Remove(&c.channel)
	return errors.Join(err, os.NewSyscallError("close", unix.Close(c.channel.FD)))
}
