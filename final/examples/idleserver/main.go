// Idleserver is a TCP server that echoes lines, sends each client a heartbeat,
// and drops those that go quiet or leave it unable to write. Its timers are
// spread over one event loop for each core.
//
// With -crowd it plays that many clients of a server on this machine instead.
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
	"runtime"
	"sync"
	"syscall"
	"time"

	"example.com/timerlab/final/eventloop"
)

func main() {
	log.SetFlags(0)
	addr := flag.String("addr", "127.0.0.1:7007", "the server's `address`")
	idle := flag.Duration("idle", 5*time.Second, "drop a client after this long without a line")
	heartbeat := flag.Duration("heartbeat", time.Second, "send each client PING this often")
	crowd := flag.Int("crowd", 0, "do not serve: connect `N` clients to a server that has the same -addr and -idle")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	var err error
	switch {
	case flag.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q; -h lists the flags", flag.Arg(0))
	case *crowd != 0:
		err = runCrowd(ctx, *addr, *crowd, *idle)
	default:
		err = run(ctx, *addr, &server{idle: *idle, heartbeat: *heartbeat})
	}
	if err != nil {
		log.Fatal("idleserver: ", err)
	}
}

// run serves until ctx is done, and returns once every client and loop has gone.
func run(ctx context.Context, addr string, s *server) error {
	if s.heartbeat <= 0 || s.idle <= s.heartbeat {
		return errors.New("-heartbeat must be positive, and shorter than -idle")
	}
	var running sync.WaitGroup
	defer running.Wait()
	serving, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	for range runtime.GOMAXPROCS(0) {
		loop, err := eventloop.NewPortable()
		if err != nil {
			return err
		}
		s.loops = append(s.loops, loop)
		running.Go(func() { stop(errors.Join(loop.Run(serving), loop.Close())) })
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return err
	}
	fmt.Printf("listening on %v with %d loops; Ctrl-C stops\n", listener.Addr(), len(s.loops))
	s.serve(serving, listener)
	fmt.Printf("served %d clients, and dropped %d as idle\n", s.served.Load(), s.dropped.Load())
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(serving) // A loop failed.
}
