package main

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"example.com/timerlab/final/eventloop"
)

// storyOnLoop adds a socket to the story, whose peer speaks before a timeout.
func storyOnLoop(beat time.Duration) (_ timeline, err error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("socketpair", err)
	}
	ours, theirs := pair[0], pair[1]
	defer func() { err = errors.Join(err, unix.Close(ours), unix.Close(theirs)) }()
	loop, err := eventloop.New()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, loop.Close()) }()

	ctx, fail := context.WithCancelCause(context.Background())
	defer fail(nil)
	s := newStory(loop, beat, loop.Quit)
	s.open++
	timeout := loop.RunAfter(time.Minute, func() { fail(os.ErrDeadlineExceeded) })
	_, err = loop.Watch(ours, eventloop.Readable, func(eventloop.Events) {
		var message [64]byte
		n, err := unix.Read(ours, message[:])
		if err != nil {
			fail(os.NewSyscallError("read", err))
			return
		}
		s.say("the socket has %q, so its timeout is cancelled: %t", message[:n], loop.Cancel(timeout))
		s.end()
	})
	if err != nil {
		return nil, err
	}

	var peer sync.WaitGroup
	defer peer.Wait()
	peer.Go(func() {
		time.Sleep(beat * 3 / 2)
		if _, err := unix.Write(theirs, []byte("hello")); err != nil {
			fail(os.NewSyscallError("write", err))
		}
	})
	s.begin(func(call func()) { loop.RunInLoop(call) })
	if err := loop.Run(ctx); err != nil && !errors.Is(err, context.Canceled) {
		return nil, err
	}
	return s.events, context.Cause(ctx)
}
