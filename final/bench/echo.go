//go:build linux

package main

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"time"
)

const (
	echoConnections = 10_000
	echoRounds      = 15  // messages timed on each connection
	echoInFlight    = 100 // messages that the clients send before they read
	echoMessage     = 64  // bytes
	echoTimeout     = 30 * time.Second
)

// echo serves echoClients, with a goroutine for each connection. It returns its
// own CPU time for a message, and its heap and stack bytes for a connection.
func echo(name string) []float64 {
	n := size(echoConnections)
	listener := get(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	must(listener.SetDeadline(time.Now().Add(echoTimeout)))
	clients := exec.Command(get(os.Executable()), fmt.Sprint("-clients=", listener.Addr().(*net.TCPAddr).Port), fmt.Sprint("-smoke=", *smoke))
	clients.Env = append(os.Environ(), "GOMAXPROCS=1")
	clients.Stderr = os.Stderr
	proceed, done := get(clients.StdinPipe()), get(clients.StdoutPipe())
	must(clients.Start())

	empty := settledHeap()
	accept := echoTimeouts(name, n)
	for i := range uint32(n) {
		conn := get(listener.Accept())
		go echoTo(conn, accept(i, conn))
	}
	await(done)
	full := settledHeap()
	before := cpuTime()
	signal(proceed)
	await(done)
	cpu := cpuTime() - before
	signal(proceed)
	must(clients.Wait())
	return []float64{
		float64(cpu) / float64(n*echoRounds),
		float64(full.HeapAlloc+full.StackInuse-empty.HeapAlloc-empty.StackInuse) / float64(n),
	}
}

// echoTimeouts returns a function that starts a connection's timeout, and that
// returns the way to push it back. Every entrant pays for one such closure.
func echoTimeouts(name string, n int) func(i uint32, conn net.Conn) (keepAlive func()) {
	switch name {
	case nameNone:
		return func(_ uint32, conn net.Conn) func() { return func() { _ = conn } }
	case nameDeadline:
		return func(_ uint32, conn net.Conn) func() {
			return func() { must(conn.SetReadDeadline(time.Now().Add(echoTimeout))) }
		}
	}
	k := keepers[name](n, echoTimeout)
	return func(i uint32, _ net.Conn) func() {
		k.add(i)
		return func() { k.touch(i) }
	}
}

func echoTo(conn net.Conn, keepAlive func()) {
	for message := make([]byte, echoMessage); ; {
		keepAlive()
		n, err := conn.Read(message)
		if err != nil {
			return // The clients have left. Had they not finished, they would fail the sample.
		}
		get(conn.Write(message[:n]))
	}
}

// echoClients is the other process. It connects, and sends a round to warm up.
// Then it sends the rounds that are timed.
func echoClients(port int) {
	conns := make([]*net.TCPConn, size(echoConnections))
	message := make([]byte, echoMessage)
	for i := range conns {
		conns[i] = get(net.DialTCP("tcp", nil, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port}))
		must(conns[i].SetLinger(0)) // Leave no port in TIME_WAIT for the next sample.
		must(conns[i].SetDeadline(time.Now().Add(2 * echoTimeout)))
	}
	for _, rounds := range []int{1, echoRounds} {
		for range rounds {
			for some := range slices.Chunk(conns, echoInFlight) {
				for _, conn := range some {
					get(conn.Write(message))
				}
				for _, conn := range some {
					get(io.ReadFull(conn, message))
				}
			}
		}
		signal(os.Stdout)
		await(os.Stdin)
	}
}

func signal(pipe io.Writer) { get(pipe.Write([]byte{0})) }
func await(pipe io.Reader)  { get(pipe.Read([]byte{0})) }
