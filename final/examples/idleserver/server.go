package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"example.com/timerlab/final/timer"
)

const (
	ping    = "PING\n"
	maxLine = 1024 // bytes, with the newline
)

var (
	errIdle     = errors.New("idle for too long")
	errShutdown = errors.New("the server is shutting down")
)

type server struct {
	idle, heartbeat time.Duration     // fixed before serve
	loops           []timer.Scheduler // fixed before serve

	served, dropped atomic.Int64
}

// shard is one loop, and the timeouts of the clients that it was dealt.
type shard struct {
	timers timer.Scheduler
	idle   *timer.IdleSet[context.CancelCauseFunc]
}

func (s *server) newShard(timers timer.Scheduler) shard {
	return shard{timers, timer.NewIdleSet(timers, s.idle, func(hangUp context.CancelCauseFunc) { hangUp(errIdle) })}
}

// client is one connection.
type client struct {
	conn   net.Conn
	ctx    context.Context // done once it is to be dropped
	hangUp context.CancelCauseFunc
	idle   *timer.Idle[context.CancelCauseFunc]
}

// admit starts a client's timeout. From then on shutDown can find it.
func (on shard) admit(conn net.Conn) client {
	ctx, hangUp := context.WithCancelCause(context.Background())
	return client{conn, ctx, hangUp, on.idle.Add(hangUp)}
}

// shutDown hangs up on every client. The IdleSet knows them all, so the server
// needs no list of its own.
func (on shard) shutDown() {
	for _, hangUp := range on.idle.StopAll() {
		hangUp(errShutdown)
	}
}

// serve deals clients out to the loops until ctx is done, and then hangs up on
// them, and waits for them to go.
func (s *server) serve(ctx context.Context, listener net.Listener) {
	var clients sync.WaitGroup
	defer clients.Wait()
	var shards []shard
	for _, timers := range s.loops {
		on := s.newShard(timers)
		defer on.shutDown()
		shards = append(shards, on)
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			// Most likely out of descriptors. Dropping idle clients frees some.
			log.Print(err, "; trying again")
			time.Sleep(100 * time.Millisecond)
			continue
		}
		on := shards[s.served.Add(1)%int64(len(shards))]
		c := on.admit(conn)
		clients.Go(func() {
			err := s.handle(c, on)
			switch {
			case errors.Is(err, errIdle):
				s.dropped.Add(1)
			case errors.Is(err, bufio.ErrBufferFull):
				log.Printf("dropped %v: a line is over %d bytes", conn.RemoteAddr(), maxLine)
			}
		})
	}
}

// handle serves one client, closes its conn, and returns the reason.
//
// Thousands of clients share a loop, so no callback touches conn: a Write to a
// client that does not read would stop the timers of all the others. Callbacks
// only signal, and the client's own goroutines do what may block.
func (s *server) handle(c client, on shard) error {
	defer c.idle.Stop()

	due := make(chan struct{}, 1)
	heartbeat := on.timers.RunEvery(s.heartbeat, func() {
		select {
		case due <- struct{}{}:
		default: // The last one has not gone out yet.
		}
	})
	defer on.timers.Cancel(heartbeat)

	var workers sync.WaitGroup
	workers.Go(func() { c.hangUp(echo(c.conn, func() { c.idle.Touch() })) })
	workers.Go(func() { c.hangUp(beat(c.ctx, c.conn, due)) })
	<-c.ctx.Done()
	_ = c.conn.Close() // This frees a worker that is stuck in Read or Write.
	workers.Wait()
	return context.Cause(c.ctx)
}

// echo sends each line back, and then calls progress. A client that does not
// read leaves it stuck in Write, and so goes idle however much it sends.
func echo(conn net.Conn, progress func()) error {
	lines := bufio.NewReaderSize(conn, maxLine)
	for {
		line, readErr := lines.ReadSlice('\n')
		if readErr != nil && (readErr != io.EOF || len(line) == 0) {
			return readErr
		}
		if _, err := conn.Write(line); err != nil {
			return err
		}
		progress()
	}
}

func beat(ctx context.Context, conn net.Conn, due <-chan struct{}) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-due:
			if _, err := io.WriteString(conn, ping); err != nil {
				return err
			}
		}
	}
}
