package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/timerlab/final/timer"
)

// pipeDialer returns a way to connect to a server that has one loop, a 1 s
// heartbeat and the given timeout. Call it under synctest, where time is exact.
// A pipe has no buffer, so a client that does not read blocks a Write at once.
func pipeDialer(t *testing.T, idle time.Duration) (func() (net.Conn, error), *timer.Manager) {
	s, timers := &server{idle: idle, heartbeat: time.Second}, timer.NewManager(timer.WithAutoRun())
	on := s.newShard(timers)
	t.Cleanup(on.shutDown)
	return func() (net.Conn, error) {
		client, conn := net.Pipe()
		c := on.admit(oneWriter{conn, make(chan struct{}, 1)})
		go func() { _ = s.handle(c, on) }()
		return client, nil
	}, timers
}

// oneWriter makes a second writer wait on a channel. It would otherwise wait on
// the pipe's mutex, and synctest's clock stands still for that.
type oneWriter struct {
	net.Conn
	turn chan struct{}
}

func (c oneWriter) Write(p []byte) (int, error) {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	return c.Conn.Write(p)
}

func TestALinePutsOffTheTimeoutAndLeavesTheHeartbeatAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dial, timers := pipeDialer(t, 2560*time.Millisecond) // Slices of 40 ms.
		conn, _ := dial()
		start := time.Now()
		time.AfterFunc(1210*time.Millisecond, func() { _, _ = io.WriteString(conn, "hello\n") })
		var got []string
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			got = append(got, fmt.Sprint(time.Since(start), " ", lines.Text()))
		}
		synctest.Wait()
		got = append(got, fmt.Sprint(time.Since(start), " dropped, timers left: ", timers.Len()))
		want := []string{"1s PING", "1.21s hello", "2s PING", "3s PING", "3.8s dropped, timers left: 0"}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestAnOverlongLineEndsTheConnectionAndItsTimers(t *testing.T) {
	client, conn := net.Pipe()
	go func() { _, _ = io.WriteString(client, strings.Repeat("x", maxLine)+"\n") }()
	s, timers := &server{idle: time.Hour, heartbeat: time.Minute}, timer.NewManager()
	on := s.newShard(timers)
	if err := s.handle(on.admit(conn), on); !errors.Is(err, bufio.ErrBufferFull) || timers.Len() != 0 {
		t.Errorf("handle = %v, leaving %d timers; want a full buffer, and none", err, timers.Len())
	}
}

func TestTheCrowdJudgesAServer(t *testing.T) {
	const idle = 3200 * time.Millisecond
	for _, c := range []struct {
		serverIdle  time.Duration
		report, err string
	}{
		{idle, `answering          0 of    50 dropped
silent            49 of    49 dropped, after 3.250 to 3.250 s
never reading      1 of     1 dropped, after 3.250 to 3.250 s
`, "<nil>"},
		{time.Hour, "", "silent clients were kept\nnever reading clients were kept"},
		{time.Millisecond, "", "answering clients were dropped\nsilent clients were dropped before 3.2s\n" +
			"never reading clients were dropped before 3.2s"},
	} {
		synctest.Test(t, func(t *testing.T) {
			dial, _ := pipeDialer(t, c.serverIdle)
			groups, peak, err := gather(t.Context(), 100, 2*idle, dial)
			if err != nil || peak != 100 {
				t.Fatalf("gather: a peak of %d, %v; want 100", peak, err)
			}
			report, err := judge(groups, idle)
			if diff := cmp.Diff(c.err, fmt.Sprint(err)); diff != "" {
				t.Errorf("server's timeout %v: verdict (-want +got):\n%s", c.serverIdle, diff)
			}
			if diff := cmp.Diff(c.report, report); c.report != "" && diff != "" {
				t.Errorf("report (-want +got):\n%s", diff)
			}
		})
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	// With ctx done, a setting that slipped through would connect to nothing.
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	const addr = "127.0.0.1:0"
	for i, c := range []struct {
		err  error
		want string
	}{
		{run(ctx, addr, &server{idle: time.Second}), "-heartbeat must"},
		{run(ctx, addr, &server{idle: time.Second, heartbeat: time.Second}), "-heartbeat must"},
		{runCrowd(ctx, addr, -1, time.Second), "-crowd takes"},
		{runCrowd(ctx, addr, maxCrowd+1, time.Second), "-crowd takes"},
		{runCrowd(ctx, addr, 10, time.Hour), "-crowd takes"},
		{runCrowd(ctx, ":0", 10, time.Second), "only to loopback"},
	} {
		if !strings.Contains(fmt.Sprint(c.err), c.want) {
			t.Errorf("case %d: got %v, want %q", i, c.err, c.want)
		}
	}
}
