// Package client is an ordinary Go client for an echo server to drop.
package client

import (
	"io"
	"net"
	"time"
)

// A Visit is what one client saw.
type Visit struct {
	Echoes int
	Stay   time.Duration
	Err    error
}

// Call sends some messages, each after a pause, and then waits to be dropped.
func Call(address string, messages int, pause time.Duration) (v Visit) {
	begin := time.Now()
	c, err := net.Dial("tcp", address)
	if err != nil {
		return Visit{Err: err}
	}
	// From here on an error only means that the server has hung up.
	buf := make([]byte, 1)
	for range messages {
		time.Sleep(pause)
		if _, err := c.Write(buf); err != nil {
			break
		}
		if _, err := c.Read(buf); err != nil {
			break
		}
		v.Echoes++
	}
	_, _ = io.Copy(io.Discard, c)
	v.Stay, v.Err = time.Since(begin), c.Close()
	return v
}
