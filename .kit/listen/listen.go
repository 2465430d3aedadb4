// Package listen gives a demo's echo server the flags -listen, -idle and -crowd.
package listen

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/netip"
	"os"
	"slices"
	"sync"
	"time"

	"example.com/timerlab/.kit/demo"
)

var (
	listenFlag = flag.String("listen", "", "run the echo server on `ADDR`, such as :7777; only 0.0.0.0:7777 or the like lets other machines in")
	idleFlag   = flag.Duration("idle", 10*time.Second, "with -listen or -crowd, drop a client after this much silence")
	crowdFlag  = flag.Int("crowd", 0, "put `N` clients on the echo server, and stop when it has dropped them")
)

// maxCrowd keeps within the ports that one machine has for calling itself.
const maxCrowd = 10_000

// A Server is an echo server that has its socket, and is ready to run.
type Server struct {
	Addr netip.AddrPort
	Run  func() error // serves until Quit, and then closes everything
	Quit func()       // any goroutine may call it
}

// Open makes a Server, which drops a client after idle of silence.
type Open func(addr netip.AddrPort, idle time.Duration) (Server, error)

// IfAsked runs the server in place of the demo, if the flags say so.
func IfAsked(open Open) {
	flag.Parse()
	if flag.NArg() == 0 && (*listenFlag != "" || *crowdFlag != 0) {
		if err := Serve(open, log.New(os.Stdout, "", 0), *listenFlag, *idleFlag, *crowdFlag); err != nil {
			log.New(os.Stderr, "", 0).Fatal(err)
		}
		os.Exit(0)
	}
}

// Serve runs the echo server for ever or, given a crowd, until that has gone.
func Serve(open Open, out *log.Logger, address string, idle time.Duration, clients int) error {
	if idle <= 0 || clients < 0 || clients > maxCrowd {
		return fmt.Errorf("-idle must be positive, and -crowd from 1 to %d", maxCrowd)
	}
	addr, err := resolve(address)
	if err != nil {
		return err
	}
	server, err := open(addr, idle)
	if err != nil {
		return fmt.Errorf("cannot listen on %v: %w", addr, err)
	}
	out.Printf("Listening on %v. A client is dropped after %v of silence.", server.Addr, idle)
	addr = server.Addr
	if addr.Addr().IsUnspecified() {
		addr = netip.AddrPortFrom(loopback, addr.Port())
	}
	if clients == 0 {
		out.Printf("In another terminal, run: nc %v %d (or: curl telnet://%v). Ctrl-C stops the server.", addr.Addr(), addr.Port(), addr)
		return server.Run()
	}
	verdict := make(chan error, 1)
	go func() {
		verdict <- crowd(out, addr, idle, clients)
		server.Quit()
	}()
	return errors.Join(server.Run(), <-verdict)
}

var loopback = netip.MustParseAddr("127.0.0.1")

// resolve reads HOST:PORT. With no host it means loopback, and not every interface.
func resolve(address string) (netip.AddrPort, error) {
	a, err := net.ResolveTCPAddr("tcp4", address)
	if err != nil {
		return netip.AddrPort{}, fmt.Errorf("-listen takes an IPv4 address such as :7777 or 127.0.0.1:7777: %w", err)
	}
	if ip, ok := netip.AddrFromSlice(a.IP.To4()); ok {
		return netip.AddrPortFrom(ip, uint16(a.Port)), nil
	}
	return netip.AddrPortFrom(loopback, uint16(a.Port)), nil
}

// crowd has n clients talk and fall silent, and reports how late they were dropped.
func crowd(out *log.Logger, addr netip.AddrPort, idle time.Duration, n int) error {
	late, errs := make([]time.Duration, n), make([]error, n)
	var clients sync.WaitGroup
	for i := range n {
		// One at a time, or the kernel's queue of new clients may overflow.
		c, err := net.Dial("tcp4", addr.String())
		if err != nil {
			return fmt.Errorf("client %d: %w", i+1, err)
		}
		clients.Go(func() { late[i], errs[i] = talk(c, fmt.Sprintln("hello from", i+1), idle) })
	}
	out.Printf("%d clients have connected. Each sends 3 messages, and then waits to be dropped.", n)
	clients.Wait()
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return fmt.Errorf("client %d: %w", i+1, errs[i])
	}
	slices.Sort(late)
	out.Printf("All %d echoes were right, and nobody was dropped early.", 3*n)
	out.Printf("The middle client was dropped %s late, and the worst %s.", demo.About(late[n/2]), demo.About(late[n-1]))
	return nil
}

// talk checks three echoes, and returns how long after its idle limit c was dropped.
func talk(c net.Conn, message string, idle time.Duration) (late time.Duration, err error) {
	defer func() { err = errors.Join(err, c.Close()) }()
	var spoke time.Time
	reply := make([]byte, len(message))
	for range 3 {
		spoke = time.Now()
		err := c.SetDeadline(spoke.Add(idle).Add(5 * time.Second))
		_, werr := io.WriteString(c, message)
		_, rerr := io.ReadFull(c, reply)
		err = errors.Join(err, werr, rerr)
		if err != nil {
			return 0, fmt.Errorf("no echo (was -idle too short to talk in?): %w", err)
		} else if string(reply) != message {
			return 0, fmt.Errorf("sent %q, and got back %q", message, reply)
		}
	}
	if _, err := c.Read(reply); err != io.EOF {
		return 0, errors.Join(errors.New("it was not dropped for its silence"), err)
	}
	late = time.Since(spoke) - idle
	if late < -time.Microsecond { // a timestamp counts no finer
		return 0, fmt.Errorf("it was dropped %v early", -late)
	}
	return late, nil
}
