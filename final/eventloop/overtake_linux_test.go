package eventloop_test

import (
	"testing"
	"time"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/timer"
)

// The set reads the clock in its callback, which may be long after the poll. Here
// data is always waiting, and every pass stalls for two timeouts before the set's tick.
//
// Guarantees 7 and 12.
func TestAnIdleSetDoesNotOvertakeData(t *testing.T) {
	const timeout = 2 * ms
	r := newRig(t)
	member := timer.NewIdleSet(r, timeout, func(int) { r.note("timed out")() }).Add(0)
	r.watch(readable(t), eventloop.Readable, func(eventloop.Events) {
		member.Touch()
		r.RunAt(timer.Timestamp{}, func() { time.Sleep(2 * timeout) })
	})
	r.turns(6)
	r.ran()
}

// Guarantees 7 and 18.
func TestATimerThatWasPutOffDoesNotOvertakeData(t *testing.T) {
	const timeout = 2 * ms
	r := newRig(t)
	lease := timer.NewTimer(r, r.note("timed out"))
	r.watch(readable(t), eventloop.Readable, func(eventloop.Events) {
		lease.Reset(timeout)
		r.RunAt(timer.Timestamp{}, func() { time.Sleep(2 * timeout) })
	})
	r.turns(6)
	r.ran()
}
