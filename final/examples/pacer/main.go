// Pacer sends UDP packets at a steady rate from an event loop, from a spinning
// one, and from a time.Ticker. It prints the rate, CPU use and jitter of each.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// maxPackets bounds memory, because every packet's jitter is kept.
const maxPackets = 10_000_000

type settings struct {
	to               string
	size             int
	interval, length time.Duration
}

func main() {
	log.SetFlags(0)
	var s settings
	flag.StringVar(&s.to, "to", "", "send to this UDP `address` (default: a loopback socket of its own)")
	flag.IntVar(&s.size, "size", 1200, "`bytes` in a packet")
	flag.DurationVar(&s.interval, "interval", 200*time.Microsecond, "time from one packet to the next")
	flag.DurationVar(&s.length, "for", time.Second, "how long each pacer sends")
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatalf("pacer: unexpected argument %q; -h lists the flags", flag.Arg(0))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	results, err := run(ctx, s)
	if errors.Is(err, errors.ErrUnsupported) {
		log.Fatal("pacer: timerfd needs Linux; use WSL 2 on Windows, or a container or VM on macOS")
	} else if err != nil {
		log.Fatal("pacer: ", err)
	}
	fmt.Print(report(results))
}

// run tries each pacer in turn. If ctx ends, it returns what it has measured.
func run(ctx context.Context, s settings) ([]result, error) {
	switch {
	case s.interval <= 0 || s.length/s.interval < 2 || s.length/s.interval > maxPackets:
		return nil, fmt.Errorf("-interval must be positive, and -for 2 to %d times as long", maxPackets)
	case s.size < 0 || s.size > 65507:
		return nil, errors.New("-size must be 0 to 65507, as much as a UDP packet holds")
	}
	if _, err := cpuTime(); err != nil {
		return nil, err
	}
	if s.to == "" {
		// Nobody reads it, so the CPU time is the sender's alone.
		sink, err := net.ListenPacket("udp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer func() { _ = sink.Close() }()
		s.to = sink.LocalAddr().String()
	}
	conn, err := net.Dial("udp", s.to)
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close() }()

	fmt.Printf("%d bytes to %s every %v (%.0f a second), for %v each\n",
		s.size, conn.RemoteAddr(), s.interval, 1/s.interval.Seconds(), s.length)
	var results []result
	for _, p := range pacers {
		r, err := trial(ctx, p, conn, s)
		if err != nil {
			return nil, err
		}
		results = append(results, r)
		if ctx.Err() != nil {
			break
		}
	}
	return results, nil
}
