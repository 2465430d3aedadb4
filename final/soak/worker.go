package main

import (
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"example.com/timerlab/final/timer"
)

// poster is a scheduler that takes tasks.
type poster interface{ Post(func()) error }

// maxBacklog bounds each worker's waiting tasks, so that memory can stay flat.
const maxBacklog = 1000

// worker is one goroutine's share of the timers. The seed fixes its choices;
// how they interleave with the callbacks is up to the machine.
type worker struct {
	*trial
	random  *rand.Rand
	probes  []*probe
	members []*member

	ops, tasksPosted       int64        // owned by the worker
	fired, idled, tasksRun atomic.Int64 // counted by callbacks
}

func newWorker(t *trial, i int) *worker {
	w := &worker{trial: t, random: rand.New(rand.NewPCG(t.seed, uint64(i)))}
	w.probes = make([]*probe, share(int64(t.timers), t.goroutines, i))
	for j := range w.probes {
		w.probes[j] = w.schedule(runAfter, time.Hour)
	}
	w.members = make([]*member, len(w.probes)/4+1)
	for j := range w.members {
		w.members[j] = w.join(len(idleTimeouts) - 1)
	}
	return w
}

// work does n operations. Each is at least one call on the scheduler or an IdleSet.
func (w *worker) work(n int64) {
	recent := 0
	end := w.ops + n
	for w.ops < end && w.ctx.Err() == nil {
		// Going back to the last timer is what catches one as it fires.
		if w.random.IntN(3) > 0 {
			recent = w.random.IntN(len(w.probes))
		}
		p := w.probes[recent]
		choice := w.random.IntN(120)
		d := w.delay()
		switch {
		case choice >= 100:
			w.useMember(recent % len(w.members))
		case choice < 45:
			// If it is too late to cancel, the probe stays to see its timer run.
			if p.cancel() {
				w.probes[recent] = w.schedule(mix[choice%len(mix)], d)
			}
		case choice < 85:
			p.move(moveKind(choice)%moveKinds, d)
		case choice < 95 && w.post():
		default:
			p.cancel()
		}
		w.ops++
	}
}

// useMember touches member i, or now and then replaces it.
func (w *worker) useMember(i int) {
	if w.random.IntN(4) > 0 {
		w.members[i].touch()
	} else if w.members[i].stop() {
		w.members[i] = w.join(w.random.IntN(len(idleTimeouts)))
	}
}

var mix = [...]kind{runAfter, runAfter, runAfter, runAfter, runAfter, runAt, runAt, runEvery, runTicks}

// delay is spread evenly over the powers of two, from nanoseconds to hours. A
// few are negative.
func (w *worker) delay() time.Duration {
	d := time.Duration(w.random.Int64N(1 << w.random.IntN(45)))
	if w.random.IntN(20) == 0 {
		return -d
	}
	return d
}

// post queues a numbered task, if the scheduler takes tasks and is keeping up.
func (w *worker) post() bool {
	loop, ok := w.Runner.(poster)
	if !ok || w.tasksPosted-w.tasksRun.Load() >= maxBacklog {
		return false
	}
	w.tasksPosted++
	number := w.tasksPosted
	w.failIf(loop.Post(func() {
		if turn := w.tasksRun.Add(1); turn != number {
			w.fail(fmt.Errorf("out of order: task %d ran in place %d", number, turn))
		}
	}))
	return true
}

// audit is called once all that was due by cutoff should have run.
func (w *worker) audit(cutoff timer.Timestamp) {
	if missing := w.tasksPosted - w.tasksRun.Load(); missing != 0 {
		w.fail(fmt.Errorf("lost: %d tasks", missing))
	}
	for _, p := range w.probes {
		p.audit(cutoff)
	}
}
