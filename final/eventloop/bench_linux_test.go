package eventloop_test

import (
	"context"
	"testing"

	"example.com/timerlab/final/eventloop"
)

// These are for pprof. The comparisons with other libraries are in final/bench.

func BenchmarkPostAndWait(b *testing.B) { postAndWait(b, newRig(b)) }

func BenchmarkPostAndWaitWhileWatching(b *testing.B) {
	r := newRig(b)
	silent, _ := pipe(b)
	r.watch(silent, eventloop.Readable, ignore)
	postAndWait(b, r)
}

func postAndWait(b *testing.B, r *rig) {
	r.start(context.Background())
	done := make(chan struct{}, 1)
	reply := func() { done <- struct{}{} }
	for b.Loop() {
		r.QueueInLoop(reply)
		<-done
	}
}

func BenchmarkPostAStream(b *testing.B) {
	r := newRig(b)
	r.start(context.Background())
	for b.Loop() {
		r.QueueInLoop(nothing)
	}
}

func BenchmarkRunInLoopOnTheLoop(b *testing.B) {
	r := newRig(b)
	r.QueueInLoop(func() {
		for b.Loop() {
			r.RunInLoop(nothing)
		}
	})
	r.turns(1)
}

func BenchmarkAnEventAmong400(b *testing.B) {
	r := newRig(b)
	left := b.N
	for _, fd := range duplicates(b, readable(b), 400) {
		r.watch(fd, eventloop.Readable, func(eventloop.Events) {
			left--
			if left == 0 {
				r.Quit()
			}
		})
	}
	b.ResetTimer()
	r.run()
}

// Each timer is far enough off that the loop sleeps for it.
func BenchmarkSleepForATimer(b *testing.B) {
	r := newRig(b)
	left := b.N
	r.RunTicks(ms/10, func(int) bool {
		left--
		if left == 0 {
			r.Quit()
		}
		return left > 0
	})
	r.run()
}
