package main

import (
	"errors"
	"net/netip"
	"time"

	"example.com/timerlab/.kit/listen"
	"example.com/timerlab/final/lessons/12-loop/echoloop"
	"example.com/timerlab/final/lessons/12-loop/loop"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step08-eventloop-api/echo"
)

var errNotMoved = errors.New(`your echo server still takes only step 08's loop.
To move it, replace each *eventloop.EventLoop with Loop in server.go, listen.go and server_other.go,
in step08-eventloop-api/echo, and delete the imports that are then unused`)

// openServer is what -listen and -crowd run: step 08's server, on this lesson's loop.
func openServer(addr netip.AddrPort, idle time.Duration) (listen.Server, error) {
	// A workspace may hold an echo that was typed in before it had echo.Loop.
	listenOn, ok := any(echo.ListenOn).(func(echo.Loop, netip.AddrPort, time.Duration) (*echo.Server, error))
	if !ok {
		return listen.Server{}, errNotMoved
	}
	inner, err := loop.New(clock.System{})
	if err != nil {
		return listen.Server{}, err
	}
	l := echoloop.New(inner)
	server, err := listenOn(l, addr, idle)
	if err != nil {
		return listen.Server{}, errors.Join(err, inner.Close())
	}
	run := func() error { return errors.Join(l.Run(), server.Close(), inner.Close()) }
	return listen.Server{Addr: server.Addr(), Run: run, Quit: inner.Quit}, nil
}
