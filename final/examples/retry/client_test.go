package main

import (
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

// rig is a client with a log of what it does. It lives in a bubble of synctest,
// where time is exact, and where a goroutine that is left behind fails the test.
type rig struct {
	*client
	began time.Time
	log   []string
}

func withRig(t *testing.T, deadline time.Duration, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{began: time.Now()}
		p := policy{deadline, time.Second, 4 * time.Second, func(d time.Duration) time.Duration { return d }}
		r.client = newClient(p, func(id uint64) {
			r.log = append(r.log, fmt.Sprintf("T+%v send %d", time.Since(r.began), id))
		})
		test(t, r)
	})
}

func (r *rig) start() {
	r.do(func(o outcome) {
		r.log = append(r.log, fmt.Sprintf("T+%v end %d: attempt %d, took %v, %v", time.Since(r.began), o.id, o.attempts, o.took, o.err))
	})
}

// expect also checks that no timer is left.
func (r *rig) expect(t *testing.T, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, r.log); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if n := r.timers.Len(); n != 0 {
		t.Errorf("%d timers are left", n)
	}
}

func TestTheWaitDoublesToItsLimitUntilTheDeadline(t *testing.T) {
	withRig(t, 13*time.Second, func(t *testing.T, r *rig) {
		r.start()
		synctest.Sleep(time.Hour)
		r.reply(1) // Too late.
		r.expect(t, "T+0s send 1", "T+1s send 1", "T+3s send 1", "T+7s send 1", "T+11s send 1",
			"T+13s end 1: attempt 5, took 13s, no reply by the deadline")
	})
}

func TestNothingIsSentAtTheDeadline(t *testing.T) {
	withRig(t, time.Second, func(t *testing.T, r *rig) {
		r.start()
		synctest.Sleep(time.Hour)
		r.expect(t, "T+0s send 1", "T+1s end 1: attempt 1, took 1s, no reply by the deadline")
	})
}

func TestAReplyEndsItsOwnRequestOnce(t *testing.T) {
	withRig(t, time.Minute, func(t *testing.T, r *rig) {
		r.start()
		synctest.Sleep(500 * time.Millisecond)
		r.start()
		synctest.Sleep(700 * time.Millisecond)
		r.reply(1)
		r.reply(1)
		r.reply(99)
		synctest.Sleep(time.Second)
		r.reply(2)
		r.expect(t, "T+0s send 1", "T+500ms send 2", "T+1s send 1", "T+1.2s end 1: attempt 2, took 1.2s, <nil>",
			"T+1.5s send 2", "T+2.2s end 2: attempt 2, took 1.7s, <nil>")
	})
}

func TestJitterVariesEachWaitAndDoesNotCompound(t *testing.T) {
	withRig(t, 4*time.Second, func(t *testing.T, r *rig) {
		r.policy.jitter = func(d time.Duration) time.Duration { return d / 2 }
		r.start()
		synctest.Sleep(time.Hour)
		r.expect(t, "T+0s send 1", "T+500ms send 1", "T+1.5s send 1", "T+3.5s send 1",
			"T+4s end 1: attempt 4, took 4s, no reply by the deadline")
	})
}

func TestAReplyBeatsCallbacksThatHaveAlreadyStarted(t *testing.T) {
	withRig(t, 2*time.Second, func(t *testing.T, r *rig) {
		r.start()
		r.reply(1)
		r.resend(1) // As the two callbacks would, had they started just before the reply.
		r.finish(1, errDeadline)
		synctest.Sleep(time.Hour)
		r.expect(t, "T+0s send 1", "T+0s end 1: attempt 1, took 0s, <nil>")
	})
}

func TestCloseFailsRequestsInFlightAndLaterOnes(t *testing.T) {
	withRig(t, time.Minute, func(t *testing.T, r *rig) {
		r.start()
		r.close()
		r.start()
		r.expect(t, "T+0s send 1", "T+0s end 1: attempt 1, took 0s, the client was closed",
			"T+0s end 2: attempt 0, took 0s, the client was closed")
	})
}

func TestEachRequestEndsOnceWhenRepliesRaceDeadlines(t *testing.T) {
	withRig(t, 2*time.Second, func(t *testing.T, r *rig) {
		ends := make([]atomic.Int32, 500)
		for i := range ends {
			r.do(func(outcome) { ends[i].Add(1) })
		}
		time.Sleep(2 * time.Second) // The deadlines' callbacks start now too.
		for i := range ends {
			r.reply(uint64(i + 1))
		}
		synctest.Wait()
		for i := range ends {
			if n := ends[i].Load(); n != 1 {
				t.Errorf("request %d ended %d times", i+1, n)
			}
		}
	})
}
