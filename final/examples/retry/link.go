package main

import (
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"net"
)

// link is a loopback UDP socket that sends to itself, and loses some of what it
// sends. A packet that comes back stands for a server's reply.
type link struct {
	conn   net.PacketConn
	loss   float64
	outbox chan uint64
}

func newLink(loss float64) (*link, error) {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	return &link{conn, loss, make(chan uint64, maxRequests)}, err
}

// send never blocks, so a timer's callback may call it. A full outbox is one
// more way to lose a packet.
func (l *link) send(id uint64) {
	select {
	case l.outbox <- id:
	default:
	}
}

// transmit empties the outbox until ctx is done, and then closes the socket.
func (l *link) transmit(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return l.conn.Close()
		case id := <-l.outbox:
			if rand.Float64() < l.loss {
				continue
			}
			if _, err := l.conn.WriteTo(binary.BigEndian.AppendUint64(nil, id), l.conn.LocalAddr()); err != nil {
				return errors.Join(err, l.conn.Close())
			}
		}
	}
}

// receive calls reply for each packet until the socket is closed.
func (l *link) receive(reply func(id uint64)) error {
	var packet [8]byte
	for {
		n, _, err := l.conn.ReadFrom(packet[:])
		if errors.Is(err, net.ErrClosed) {
			return nil
		} else if err != nil {
			return err
		}
		if n == len(packet) {
			reply(binary.BigEndian.Uint64(packet[:]))
		}
	}
}
