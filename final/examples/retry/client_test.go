package main

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/timerlab/final/timer"
)

// rig is a client on the manual clock, with a log of what it does.
type rig struct {
	*client
	clock   *timer.ManualClock
	manager *timer.Manager
	log     []string
}

func newRig(deadline time.Duration) *rig {
	r := &rig{clock: timer.NewManualClock()}
	r.manager = timer.NewManager(timer.WithClock(r.clock))
	p := policy{deadline, time.Second, 4 * time.Second, func(d time.Duration) time.Duration { return d }}
	r.client = newClient(r.manager, p, func(id uint64) {
		r.log = append(r.log, fmt.Sprintf("%v send %d", r.clock.Now(), id))
	})
	return r
}

func (r *rig) start() {
	r.do(func(o outcome) {
		r.log = append(r.log, fmt.Sprintf("%v end %d: attempt %d, took %v, %v", r.clock.Now(), o.id, o.attempts, o.took, o.err))
	})
}

func (r *rig) pass(d time.Duration) { r.clock.AdvanceAndRun(d, r.manager) }

// expect also checks that no timer is left.
func (r *rig) expect(t *testing.T, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, r.log); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if n := r.manager.Len(); n != 0 {
		t.Errorf("%d timers are left", n)
	}
}

func TestTheWaitDoublesToItsLimitUntilTheDeadline(t *testing.T) {
	r := newRig(13 * time.Second)
	r.start()
	r.pass(time.Hour)
	r.reply(1) // Too late.
	r.expect(t, "T+0s send 1", "T+1s send 1", "T+3s send 1", "T+7s send 1", "T+11s send 1",
		"T+13s end 1: attempt 5, took 13s, no reply by the deadline")
}

func TestNothingIsSentAtTheDeadline(t *testing.T) {
	r := newRig(time.Second)
	r.start()
	r.pass(time.Hour)
	r.expect(t, "T+0s send 1", "T+1s end 1: attempt 1, took 1s, no reply by the deadline")
}

func TestAReplyEndsItsOwnRequestOnce(t *testing.T) {
	r := newRig(time.Minute)
	r.start()
	r.pass(500 * time.Millisecond)
	r.start()
	r.pass(700 * time.Millisecond)
	r.reply(1)
	r.reply(1)
	r.reply(99)
	r.pass(time.Second)
	r.reply(2)
	r.expect(t, "T+0s send 1", "T+500ms send 2", "T+1s send 1", "T+1.2s end 1: attempt 2, took 1.2s, <nil>",
		"T+1.5s send 2", "T+2.2s end 2: attempt 2, took 1.7s, <nil>")
}

func TestJitterVariesEachWaitAndDoesNotCompound(t *testing.T) {
	r := newRig(4 * time.Second)
	r.policy.jitter = func(d time.Duration) time.Duration { return d / 2 }
	r.start()
	r.pass(time.Hour)
	r.expect(t, "T+0s send 1", "T+500ms send 1", "T+1.5s send 1", "T+3.5s send 1",
		"T+4s end 1: attempt 4, took 4s, no reply by the deadline")
}

func TestAReplyBeatsCallbacksThatHaveAlreadyStarted(t *testing.T) {
	r := newRig(2 * time.Second)
	r.start()
	r.clock.Advance(2 * time.Second)
	started := r.manager.AppendExpired(nil) // Cancel cannot stop these now.
	r.reply(1)
	for _, callback := range started {
		callback()
	}
	r.expect(t, "T+0s send 1", "T+2s end 1: attempt 1, took 2s, <nil>")
}

func TestCloseFailsRequestsInFlightAndLaterOnes(t *testing.T) {
	r := newRig(time.Minute)
	r.start()
	r.close()
	r.start()
	r.expect(t, "T+0s send 1", "T+0s end 1: attempt 1, took 0s, the client was closed",
		"T+0s end 2: attempt 0, took 0s, the client was closed")
}

func TestEachRequestEndsOnceWhenRepliesRaceDeadlines(t *testing.T) {
	r := newRig(2 * time.Second)
	ends := make([]atomic.Int32, 500)
	for i := range ends {
		r.do(func(outcome) { ends[i].Add(1) })
	}
	var racing sync.WaitGroup
	racing.Go(func() { r.pass(time.Hour) })
	for i := range ends {
		r.reply(uint64(i + 1))
	}
	racing.Wait()
	for i := range ends {
		if n := ends[i].Load(); n != 1 {
			t.Errorf("request %d ended %d times", i+1, n)
		}
	}
}
