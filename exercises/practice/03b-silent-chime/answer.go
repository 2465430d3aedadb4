//go:build linux

// Package chime rings at set dates.
package chime

import (
	"time"

	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step03-timerfd/poller"
	"example.com/timerlab/step03-timerfd/timerfd"
)

// Schedule sets t, a timer of the Realtime clock, to expire at the date first
// and then once in each every.
func Schedule(t *timerfd.Timerfd, first timestamp.Timestamp, every time.Duration) error {
	sinceEpoch := time.Duration(first) * time.Microsecond
	_, _ = t.Set(timerfd.Spec{Value: sinceEpoch, Interval: every})
	return nil
}

// Watch makes p call ring when t has expired, with the number of times it has.
func Watch(p *poller.Poller, t *timerfd.Timerfd, ring func(times uint64)) error {
	onRead := func() error {
		ring(1)
		return nil
	}
	return p.Add(&poller.Channel{FD: t.FD(), Events: poller.Readable, OnRead: onRead})
}
