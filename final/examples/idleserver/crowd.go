package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"example.com/timerlab/final/internal/measure"
)

// The crowd is a check on the server, and no part of it.
const (
	maxCrowd     = 20_000 // one address has only about 28,000 ports to dial from
	maxCrowdIdle = time.Minute
	maxDialing   = 30 * time.Second
)

// A role is how a client behaves. It returns when the connection ends.
type role func(net.Conn)

func answer(conn net.Conn) {
	for lines := bufio.NewScanner(conn); lines.Scan(); {
		if lines.Text()+"\n" == ping {
			_, _ = io.WriteString(conn, "PONG\n") // If this fails, so does the next Scan.
		}
	}
}

func staySilent(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }

func neverRead(conn net.Conn) {
	line := []byte(strings.Repeat("x", maxLine-1) + "\n")
	for {
		if _, err := conn.Write(line); err != nil {
			return
		}
	}
}

// group is the clients that have one role.
type group struct {
	name    string
	role    role
	stays   bool // whether the server should keep them
	size    int
	dropped []time.Duration // how long each lasted, of those the server dropped
}

func runCrowd(ctx context.Context, addr string, n int, idle time.Duration) error {
	if n < 3 || n > maxCrowd || idle <= 0 || idle > maxCrowdIdle {
		return fmt.Errorf("-crowd takes 3 to %d clients, and a positive -idle of up to %v", maxCrowd, maxCrowdIdle)
	}
	server, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return err
	}
	if !server.IP.IsLoopback() {
		return fmt.Errorf("-crowd connects only to loopback, not to %s", addr)
	}
	fmt.Printf("connecting %d clients to %v, and staying for %v\n", n, server, 2*idle)
	dialing, cancel := context.WithTimeout(ctx, maxDialing)
	defer cancel()
	groups, peak, err := gather(ctx, n, 2*idle, func() (net.Conn, error) {
		return new(net.Dialer).DialContext(dialing, "tcp", server.String())
	})
	if ctx.Err() != nil {
		fmt.Println("interrupted")
		return nil
	} else if err != nil {
		return err
	}
	fmt.Printf("%d were connected at once\n", peak)
	report, err := judge(groups, idle)
	fmt.Print(report)
	return err
}

// gather connects n clients, and leaves stay after the last has connected.
func gather(ctx context.Context, n int, stay time.Duration, dial func() (net.Conn, error)) (groups []*group, peak int, err error) {
	groups = []*group{
		{name: "answering", role: answer, stays: true, size: n / 2},
		{name: "silent", role: staySilent, size: n - n/2 - 1},
		{name: "never reading", role: neverRead, size: 1},
	}
	var (
		clients sync.WaitGroup
		mu      sync.Mutex // guards open, peak and each group's dropped
		open    int
	)
	defer clients.Wait()
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	for _, g := range groups {
		for range g.size {
			start := time.Now()
			conn, err := dial()
			if err != nil {
				return nil, 0, err
			}
			context.AfterFunc(ctx, func() { _ = conn.Close() })
			mu.Lock()
			open++
			peak = max(peak, open)
			mu.Unlock()
			clients.Go(func() {
				g.role(conn)
				mu.Lock()
				defer mu.Unlock()
				open--
				if ctx.Err() == nil {
					g.dropped = append(g.dropped, time.Since(start))
				}
			})
		}
	}
	select {
	case <-time.After(stay):
	case <-ctx.Done():
	}
	return groups, peak, nil
}

// judge describes what became of each group, and fails if the server kept or
// dropped the wrong clients, or dropped one early.
func judge(groups []*group, idle time.Duration) (report string, err error) {
	for _, g := range groups {
		report += fmt.Sprintf("%-14s %5d of %5d dropped", g.name, len(g.dropped), g.size)
		lasted := measure.Series{Values: g.dropped}
		first, some := lasted.Percentile(0)
		if last, _ := lasted.Percentile(100); some {
			report += fmt.Sprintf(", after %.3f to %.3f s", first.Seconds(), last.Seconds())
		}
		report += "\n"
		switch {
		case g.stays && some:
			err = errors.Join(err, fmt.Errorf("%s clients were dropped", g.name))
		case !g.stays && len(g.dropped) < g.size:
			err = errors.Join(err, fmt.Errorf("%s clients were kept", g.name))
		case some && first < idle:
			err = errors.Join(err, fmt.Errorf("%s clients were dropped before %v", g.name, idle))
		}
	}
	return report, err
}
