package echo

import (
	"io"
	"net"
	"testing"
	"time"

	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/.kit/manualloop"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func init() { locktest.StopEarly() }

const (
	idle     = time.Minute
	patience = 20 * time.Second // only so that a hang fails with a message
)

// A rig is a server with real sockets, on a manual clock.
type rig struct {
	*manualloop.Loop
	t      *testing.T
	server *Server
}

func newRig(t *testing.T) *rig {
	l, err := manualloop.Start()
	check.OK(t, err)
	s, err := Listen(l.API, idle)
	check.OK(t, err)
	check.Close(t, s)
	check.Close(t, l)
	return &rig{Loop: l, t: t, server: s}
}

func (r *rig) dial() *net.TCPConn {
	c, err := net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(r.server.Addr()))
	check.OK(r.t, err)
	r.t.Cleanup(func() { _ = c.Close() }) // unless the test has
	check.OK(r.t, c.SetDeadline(time.Now().Add(patience)))
	return c
}

func (r *rig) echo(c net.Conn, message string) {
	r.t.Helper()
	_, err := io.WriteString(c, message)
	check.OK(r.t, err)
	reply := make([]byte, len(message))
	_, err = io.ReadFull(c, reply)
	check.OK(r.t, err)
	check.Equal(r.t, "the echo", message, string(reply))
}

func (r *rig) expectDropped(c net.Conn) {
	r.t.Helper()
	_, err := c.Read(make([]byte, 1))
	check.Error(r.t, "EOF", err)
}

func (r *rig) expectClients(want int) {
	r.t.Helper()
	var timers int
	r.Do(func() { timers = r.Queue.Len() })
	check.Equal(r.t, "idle timers, one for each client", want, timers)
}

// await waits until ok, which runs on the loop, reports true.
func (r *rig) await(what string, ok func() bool) {
	r.t.Helper()
	check.Eventually(r.t, what, func() (yes bool) {
		running := false
		r.Do(func() { running, yes = true, ok() })
		if !running {
			r.t.Fatalf("the loop stopped before %s: %v", what, r.Stop())
		}
		return yes
	})
}

func TestSilenceDropsAClientAndTalkKeepsIt(t *testing.T) {
	r := newRig(t)
	silent, chatty := r.dial(), r.dial()
	r.await("both accepts", func() bool { return r.Queue.Len() == 2 })
	check.OK(t, r.RunFor(idle-time.Second))
	r.echo(chatty, "still here")
	r.expectClients(2)

	check.OK(t, r.RunFor(time.Second))
	r.expectClients(1)
	r.expectDropped(silent)

	check.OK(t, r.RunFor(idle-2*time.Second))
	r.expectClients(1)
	check.OK(t, r.RunFor(time.Second))
	r.expectDropped(chatty)
}

func TestAClientThatLeavesTakesItsTimerAlong(t *testing.T) {
	r := newRig(t)
	c := r.dial()
	r.echo(c, "bye")
	check.OK(t, c.CloseWrite())
	r.expectDropped(c)
	r.expectClients(0)
}

func TestListenTakesLoopbackAndListenOnTakesWhatItIsGiven(t *testing.T) {
	r := newRig(t)
	addr := r.server.Addr()
	check.Equal(t, "Listen's address", "127.0.0.1", addr.Addr().String())
	_, err := ListenOn(r.API, addr, idle)
	check.Equal(t, "ListenOn fails for an address that is taken", true, err != nil)
}

func TestCloseHangsUpOnEveryClient(t *testing.T) {
	l, err := manualloop.Start()
	check.OK(t, err)
	check.Close(t, l)
	s, err := Listen(l.API, idle)
	check.OK(t, err)
	r := &rig{Loop: l, t: t, server: s}
	c := r.dial()
	r.echo(c, "hello")
	check.OK(t, l.Stop())
	check.OK(t, s.Close())
	r.expectDropped(c)
}
