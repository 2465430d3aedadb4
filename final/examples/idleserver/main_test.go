package main

import (
	"bufio"
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/internal/maintest"
	"example.com/timerlab/final/timer"
)

func TestMain(m *testing.M) { maintest.Main(m, main) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	maintest.NeedOS(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// connect's deadline only turns a hang into a failure.
func connect(t *testing.T, addr string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", addr)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	must(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	return conn
}

// serveOne starts s on the listener, and connects a client to it.
func serveOne(t *testing.T, s *server, listener net.Listener) net.Conn {
	var running sync.WaitGroup
	running.Go(func() { s.serve(t.Context(), listener) })
	t.Cleanup(running.Wait)
	return connect(t, listener.Addr().String())
}

func TestAClientThatNeverReadsIsDroppedAndStopsNoTimer(t *testing.T) {
	maintest.NeedOS(t)
	shared, err := eventloop.NewPortable()
	must(t, err)
	go func() { _ = shared.Run(t.Context()) }()
	t.Cleanup(func() { must(t, shared.Close()) })

	// The bystander shares the loop, but has a timeout that no busy machine can reach.
	loops := []timer.Scheduler{shared}
	strict := &server{idle: 50 * time.Millisecond, heartbeat: 10 * time.Millisecond, loops: loops}
	patient := &server{idle: time.Hour, heartbeat: 10 * time.Millisecond, loops: loops}
	start := time.Now()
	bystander := bufio.NewReader(serveOne(t, patient, listen(t)))
	neverRead(serveOne(t, strict, listen(t)))
	if lasted := time.Since(start); lasted < strict.idle {
		t.Errorf("dropped after %v, before the timeout of %v", lasted, strict.idle)
	}
	// This is more heartbeats than can have been sent so far.
	for range time.Since(start)/patient.heartbeat + 1 {
		line, err := bystander.ReadString('\n')
		if line != ping {
			t.Fatalf("the bystander read %q, %v; want a heartbeat", line, err)
		}
	}
	for strict.dropped.Load() != 1 {
		if time.Since(start) > time.Minute {
			t.Fatal("the client that never reads was not dropped as idle")
		}
		time.Sleep(time.Millisecond)
	}
}

// exhausted is a listener whose first Accept finds no descriptor free.
type exhausted struct {
	net.Listener
	failed bool
}

func (l *exhausted) Accept() (net.Conn, error) {
	if !l.failed {
		l.failed = true
		return nil, syscall.EMFILE
	}
	return l.Listener.Accept()
}

func TestEchoesToTheLastByteEvenAfterAFailedAccept(t *testing.T) {
	s := &server{idle: time.Hour, heartbeat: time.Minute, loops: []timer.Scheduler{timer.NewManager()}}
	conn := serveOne(t, s, &exhausted{Listener: listen(t)})
	const text = "one\r\n\nno newline"
	_, err := io.WriteString(conn, text)
	must(t, errors.Join(err, conn.(*net.TCPConn).CloseWrite()))
	got, err := io.ReadAll(conn)
	must(t, err)
	if diff := cmp.Diff(text, string(got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestCtrlCStopsTheServerWithAClientConnected(t *testing.T) {
	got := maintest.Interrupt(t, func(first string) {
		line, err := bufio.NewReader(connect(t, strings.Fields(first)[2])).ReadString('\n')
		if line != ping {
			t.Errorf("read %q, %v; want a heartbeat", line, err)
		}
	}, "-addr", "127.0.0.1:0", "-idle", "1h", "-heartbeat", "10ms")
	if diff := cmp.Diff("served 1 clients, and dropped 0 as idle\n", got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestCtrlCStopsTheCrowd(t *testing.T) {
	got := maintest.Interrupt(t, func(string) {}, "-addr", listen(t).Addr().String(), "-crowd", "3", "-idle", "1m")
	if diff := cmp.Diff("interrupted\n", got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
