package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"example.com/timerlab/final/internal/usage"
	"example.com/timerlab/final/internal/work"
	"example.com/timerlab/final/timer"
)

// rounds is how many times the workers pause for a checkpoint.
const rounds = 20

// trial is one soak.
type trial struct {
	config
	timer.Runner
	ctx      context.Context // ends at the first fault, or an interrupt, which is its cause
	fail     context.CancelCauseFunc
	workers  []*worker
	idleSets []*timer.IdleSet[*member] // one for each of idleTimeouts
}

func soak(ctx context.Context, c config, open func() (timer.Runner, error), out io.Writer) error {
	before, err := usage.Descriptors()
	if err != nil {
		return err
	}
	s, err := open()
	if err != nil {
		return err
	}
	t := &trial{config: c, Runner: s}
	t.ctx, t.fail = context.WithCancelCause(ctx)
	_, _ = fmt.Fprintf(out, "%d operations on a %T, from %d goroutines, seed %d\n", c.ops, s, c.goroutines, c.seed)

	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		t.fail(fmt.Errorf("the scheduler's Run returned: %w", s.Run(t.ctx)))
	}()
	t.churn(out)
	err = context.Cause(t.ctx)
	t.fail(nil)
	select {
	case <-stopped:
	case <-time.After(c.patience):
		return errors.Join(err, errors.New("hang: Run does not return"))
	}
	if err := errors.Join(err, s.Close()); err != nil {
		return err
	}
	// A wake-up that is still in its write keeps the Loop's eventfd open until it returns.
	allClosed := func() error {
		_, err := sameDescriptors(before)
		return err
	}
	if err := t.eventually(allClosed); err != nil {
		return err
	}
	if err := keepUp(ctx, c, work.Kinds, open, out); err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, "PASS: no timer lost, doubled or early; memory, descriptors and backlogs flat")
	return err
}

// churn runs the rounds, and prints a line after each.
func (t *trial) churn(out io.Writer) {
	for _, timeout := range idleTimeouts {
		t.idleSets = append(t.idleSets, timer.NewIdleSet(t.Runner, timeout, (*member).expire))
	}
	// Starting with every timer pending puts the peak count in the baseline.
	for i := range t.goroutines {
		t.workers = append(t.workers, newWorker(t, i))
	}
	t.checkpoint()
	baseHeap := usage.Heap()
	baseDescriptors, err := usage.Descriptors()
	t.failIf(err)

	const layout = "%4v%%  %11v  %10v  %9v  %10v  %8v  %8v  %11v  %7v\n"
	_, _ = fmt.Fprintf(out, layout, "", "operations", "fired", "idle", "tasks", "pending", "heap MB", "descriptors", "seconds")
	start := time.Now()
	for round := 0; round < rounds && t.ctx.Err() == nil; round++ {
		var wg sync.WaitGroup
		for i, w := range t.workers {
			wg.Go(func() { w.work(share(share(t.ops, rounds, round), t.goroutines, i)) })
		}
		wg.Wait()
		t.checkpoint()

		heap := usage.Heap()
		// The heap of near timers and the ring of tasks may yet reach their peaks.
		if heap > baseHeap+baseHeap/4+1<<20 {
			t.fail(fmt.Errorf("memory grew from %d to %d bytes", baseHeap, heap))
		}
		descriptors, err := sameDescriptors(baseDescriptors)
		t.failIf(err)

		var ops, fired, idled, tasks int64
		for _, w := range t.workers {
			ops += w.ops
			fired += w.fired.Load()
			idled += w.idled.Load()
			tasks += w.tasksRun.Load()
		}
		_, _ = fmt.Fprintf(out, layout, (round+1)*100/rounds, ops, fired, idled, tasks, t.Len(),
			fmt.Sprintf("%.1f", float64(heap)/1e6), descriptors, fmt.Sprintf("%.1f", time.Since(start).Seconds()))
	}
	t.drain()
}

// share returns part i of total, split as evenly as can be into n parts.
func share(total int64, n, i int) int64 {
	if int64(i) < total%int64(n) {
		return total/int64(n) + 1
	}
	return total / int64(n)
}

// checkpoint sends a timer and a task behind all the others. Both run in order,
// so when those two arrive, whatever should have run before them and has not is
// lost. That holds however slow the machine is.
func (t *trial) checkpoint() {
	cutoff := t.Now()
	t.await("timer", func(arrive func()) { t.RunAt(cutoff, arrive) })
	if loop, ok := t.Runner.(poster); ok {
		t.await("task", func(arrive func()) { t.failIf(loop.Post(arrive)) })
	}
	if t.ctx.Err() == nil {
		for _, w := range t.workers {
			w.audit(cutoff)
		}
	}
}

func (t *trial) await(what string, send func(arrive func())) {
	ctx, arrive := context.WithTimeout(t.ctx, t.patience)
	defer arrive()
	send(arrive)
	<-ctx.Done()
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		t.fail(fmt.Errorf("hang: a checkpoint's %s did not run in %v", what, t.patience))
	}
}

// drain cancels what is left, which must then be accounted for.
func (t *trial) drain() {
	for _, w := range t.workers {
		for _, p := range w.probes {
			p.cancel()
		}
	}
	t.failIf(t.eventually(t.retireMembers))
	t.checkpoint()
	if n := t.Len(); n != 0 {
		t.fail(fmt.Errorf("doubled: %d timers are pending after all were cancelled", n))
	}
}

// retireMembers returns an error until every member of an IdleSet has ended, or
// the soak has failed anyway.
func (t *trial) retireMembers() error {
	for _, w := range t.workers {
		for _, m := range w.members {
			if t.ctx.Err() == nil && !m.retire() {
				return fmt.Errorf("lost: a member of an IdleSet did not expire in %v", t.patience)
			}
		}
	}
	return nil
}

// eventually calls check until it returns nil, or patience runs out.
func (t *trial) eventually(check func() error) error {
	start := time.Now()
	for {
		if err := check(); err == nil || time.Since(start) > t.patience {
			return err
		}
		time.Sleep(time.Millisecond)
	}
}

func (t *trial) failIf(err error) {
	if err != nil {
		t.fail(err)
	}
}

func sameDescriptors(want int) (int, error) {
	got, err := usage.Descriptors()
	if err == nil && got != want {
		err = fmt.Errorf("descriptors went from %d to %d", want, got)
	}
	return got, err
}

func later(a, b timer.Timestamp) timer.Timestamp {
	if a.After(b) {
		return a
	}
	return b
}
