package core

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestATimerPastTheLimitIsRefusedAndHarmsNoOther(t *testing.T) {
	defer func(was uint32) { maxTimers = was }(maxTimers)
	maxTimers = 3
	var q Queue
	l, ran := newSimulatedLoop(true), 0
	for name, add := range map[string]func(){
		"Queue":     func() { q.Add(l.now, 0, func() { ran++ }) },
		"Scheduler": func() { l.RunAfter(0, func() { ran++ }) },
	} {
		for range 2 { // Firing makes room again.
			ran = 0
			refusal := func() (message string) {
				defer func() { message, _ = recover().(string) }()
				for range 4 {
					add()
				}
				return ""
			}()
			l.drain()
			q.RunExpired(l.now)
			if diff := cmp.Diff("timer: more than 3 timers in one queue", refusal); diff != "" || ran != 3 {
				t.Errorf("%s: ran %d of 3; the panic (-want +got):\n%s", name, ran, diff)
			}
		}
	}
}

func TestIDsStayUniqueAndOrderedAcrossSequenceBlocks(t *testing.T) {
	var q, other Queue
	var order []int
	own := q.Add(Origin(), 0, func() { order = append(order, 0) })
	foreign := other.Add(Origin(), 0, func() {})
	if own == foreign {
		t.Fatalf("two queues gave out %+v", own)
	}
	q.seq = q.seq - q.seq%seqBlock + seqBlock - 2
	for i := 1; i < 6; i++ {
		if id := q.Add(Origin(), 0, func() { order = append(order, i) }); id.seq() == foreign.seq() {
			t.Fatalf("two queues gave out sequence number %d", id.seq())
		}
	}
	q.RunExpired(Origin())
	if diff := cmp.Diff([]int{0, 1, 2, 3, 4, 5}, order); diff != "" {
		t.Errorf("order (-want +got):\n%s", diff)
	}
}

func TestGivingUpABucketsOnlyBlockKeepsItsDeadline(t *testing.T) {
	var q Queue
	when := Origin().Add(time.Minute)
	var ids []ID
	for range blockSize + 1 {
		ids = append(ids, q.Add(when, 0, func() {}))
	}
	for i := blockSize; i > 0; i-- { // The newer block goes first, and the older thins out.
		q.Next()
		q.Cancel(ids[i])
		if next, _ := q.Next(); next != when {
			t.Fatalf("with %d timers left, Next is off by %v", q.Len(), next.Sub(when))
		}
		if err := q.checkStructure(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestChurnAmongManyTimersNeedsNoMoreBlocks(t *testing.T) {
	var q Queue
	rng := rand.New(rand.NewPCG(1, 2))
	ids := make([]ID, 20*pageSize)
	add := func(i int) { ids[i] = q.Add(Origin().Add(time.Duration(rng.Int64N(int64(time.Minute)))), 0, func() {}) }
	q.RunExpired(Origin())
	for i := range ids {
		add(i)
	}
	before := len(q.wheel.blocks.all)
	for range 5 * len(ids) {
		i := rng.IntN(len(ids))
		q.Cancel(ids[i])
		add(i)
	}
	if after := len(q.wheel.blocks.all); after != before {
		t.Errorf("the pool grew from %d blocks to %d", before, after)
	}
}
