package eventloop_test

import (
	"testing"
	"time"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/timer"
)

// The set reads the clock in its callback, which may be long after the poll. Here
// the data comes in time, during a stall earlier in the same pass.
//
// Guarantees 7 and 12.
func TestAnIdleSetDoesNotOvertakeData(t *testing.T) {
	const timeout, twoSlices = 320 * ms, 10 * ms
	r := newRig(t)
	added := r.Now()
	member := timer.NewIdleSet(r, timeout, func(int) { r.note("timed out")() }).Add(0)
	readEnd, writeEnd := pipe(t)
	r.watch(readEnd, eventloop.Readable, func(eventloop.Events) { member.Touch() })
	time.Sleep(twoSlices)
	r.turns(1) // This ends the member's slice.

	time.Sleep(twoSlices) // So the set ticks in the next pass.
	inTime := false
	r.RunAt(timer.Timestamp{}, func() {
		send(t, writeEnd)
		inTime = r.Now().Sub(added) < timeout
		time.Sleep(timeout)
	})
	r.turns(3)
	if !inTime {
		t.Skip("this machine stalled for a whole timeout")
	}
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
