package eventloop_test

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// Guarantee 10.
func TestQuitBeforeRunIsRememberedAndConsumed(t *testing.T) {
	r := newRig(t)
	r.QueueInLoop(r.note("before"))
	r.Quit()
	r.Quit()
	r.QueueInLoop(r.note("after"))
	r.run()
	r.ran("before")
	r.QueueInLoop(func() { r.RunAfter(ms, func() { r.note("timer")(); r.Quit() }) })
	r.run()
	r.ran("after", "timer")
}

// Guarantee 10.
func TestRunFinishesTheTasksFromBeforeTheStopAndNoOthers(t *testing.T) {
	for name, want := range map[string]error{"Quit": nil, "context": context.Canceled} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			stop := map[string]func(){"Quit": r.Quit, "context": cancel}[name]
			r.QueueInLoop(func() {
				for range crowd {
					r.QueueInLoop(r.note("before"))
				}
				stop()
				r.QueueInLoop(r.note("after"))
			})
			is(t, want, r.Run(ctx))
			r.ran(slices.Repeat([]string{"before"}, crowd)...)
			r.turns(1)
			r.ran("after")
		})
	}
}

// Guarantees 8 and 10.
func TestEveryStopWakesASleepingLoop(t *testing.T) {
	for name, want := range map[string]error{"Quit": nil, "Close": nil, "context": context.Canceled} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			wait := r.start(ctx)
			r.sleeps(2 * ms)
			map[string]func(){"Quit": r.Quit, "Close": func() { check.OK(t, r.Close()) }, "context": cancel}[name]()
			is(t, want, wait())
		})
	}
}

// Guarantee 10.
func TestRunWithAnEndedContextRunsOnlyTheQueuedTasks(t *testing.T) {
	r := newRig(t)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	r.RunAfter(0, r.note("timer"))
	r.QueueInLoop(r.note("task"))
	is(t, context.Canceled, r.Run(ended))
	r.ran("task")
	r.Quit()
	is(t, nil, r.Run(ended))
	r.turns(1)
	r.ran("timer")
}

// Guarantee 10.
func TestASecondRunIsRefusedAndDisturbsNothing(t *testing.T) {
	r := newRig(t)
	wait := r.start(t.Context())
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	is(t, eventloop.ErrRunning, r.Run(ended))
	var nested error
	var inLoop bool
	r.onLoop(func() { nested, inLoop = r.Run(ended), r.InLoop() })
	is(t, eventloop.ErrRunning, nested)
	check.Equal(t, "InLoop", true, inLoop)
	r.Quit()
	is(t, nil, wait())
}

// Guarantees 9 and 10.
func TestQuitOutlastsAPanic(t *testing.T) {
	r := newRig(t)
	r.QueueInLoop(boom)
	r.QueueInLoop(r.note("before"))
	r.Quit()
	r.QueueInLoop(r.note("after"))
	check.Panics(t, "boom", r.run)
	r.run()
	r.ran("before")
}

// Guarantees 2 and 10.
func TestQuitInALargeBatchLosesNoTimer(t *testing.T) {
	r := newRig(t)
	var want, got []int
	for i := range crowd {
		want = append(want, i)
		r.RunAfter(0, func() { got = append(got, i); r.Quit() })
	}
	for r.Len() > 0 {
		r.run()
	}
	check.Equal(t, "timers", want, got)
}

// Guarantee 10.
func TestCloseWithNoRunKeepsOnlyTheTasksAndRefusesMore(t *testing.T) {
	fd := readable(t)
	before := descriptors(t)
	r := newRig(t)
	check.Equal(t, "descriptors of a loop", 3, descriptors(t)-before)
	id := r.RunAfter(0, r.note("timer"))
	r.QueueInLoop(r.note("task"))
	channel := r.watch(fd, eventloop.Readable, r.noteEvents)

	check.OK(t, r.Close())
	check.OK(t, r.Close())
	check.Equal(t, "open descriptors, the watched one among them", before, descriptors(t))
	is(t, eventloop.ErrClosed, r.Run(t.Context()))
	is(t, eventloop.ErrClosed, r.Post(nothing))
	is(t, eventloop.ErrClosed, channel.SetEvents(eventloop.Writable))
	is(t, nil, channel.Remove())
	_, err := r.Watch(fd, eventloop.Readable, ignore)
	is(t, eventloop.ErrClosed, err)
	for _, id := range []timer.ID{
		r.RunAt(r.Now(), nothing), r.RunAfter(0, nothing), r.RunEvery(ms, nothing),
		r.RunTicks(ms, func(int) bool { return true }), timer.RunAfterContext(t.Context(), r, 0, nothing),
	} {
		check.Equal(t, "scheduling returns the zero ID", true, id == timer.ID{})
	}
	check.Equal(t, "a call reports true", false, r.RunInLoop(nothing) || r.QueueInLoop(nothing) ||
		r.Refresh(id) || r.Reset(id, 0) || r.ResetFromStart(id, 0) || r.ResetAt(id, r.Now()))
	check.Equal(t, "Cancel, twice", []bool{true, false}, []bool{r.Cancel(id), r.Cancel(id)})
	check.Equal(t, "Len", 0, r.Len())
	r.ran("task")
}

// Guarantee 10.
func TestARunAfterCloseRunsEveryAcceptedTaskOnTheLoop(t *testing.T) {
	r := newRig(t)
	r.Quit() // It must not hold back the tasks behind it.
	for range crowd {
		r.QueueInLoop(r.note("task"))
	}
	r.QueueInLoop(func() {
		check.Equal(t, "InLoop", true, r.InLoop())
		is(t, eventloop.ErrClosed, r.Run(t.Context()))
		check.Equal(t, "InLoop after a second Run", true, r.InLoop())
	})
	check.OK(t, r.Close())
	r.ran()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	is(t, eventloop.ErrClosed, r.Run(ended))
	r.ran(slices.Repeat([]string{"task"}, crowd)...)
	is(t, eventloop.ErrClosed, r.Run(t.Context()))
	r.ran()
}

// Guarantee 10.
func TestAClosedLoopsErrorIsTheSharedOneAndBlamesNoTimer(t *testing.T) {
	r := newRig(t)
	fd := readable(t)
	channel := r.watch(fd, 0, ignore)
	check.OK(t, r.Close())
	_, watch := r.Watch(fd, 0, ignore)
	for call, err := range map[string]error{
		"Watch": watch, "SetEvents": channel.SetEvents(0), "Post": r.Post(nothing), "Run": r.Run(t.Context()),
	} {
		check.Equal(t, call+" gives ErrClosed itself", true, err == eventloop.ErrClosed && err == timer.ErrClosed)
		check.Equal(t, call, "use of a closed Manager or Loop", err.Error())
	}
	check.Equal(t, "ErrRunning is timer's", true, eventloop.ErrRunning == timer.ErrRunning)
	check.Equal(t, "ErrRunning", "Run is already active", eventloop.ErrRunning.Error())
}

// onStop is a context that calls fn when a tie to it is undone.
type onStop struct {
	context.Context
	fn func()
}

func (c onStop) Done() <-chan struct{} { return make(chan struct{}) }

func (c onStop) AfterFunc(func()) func() bool { return func() bool { c.fn(); return true } }

// Guarantee 10.
func TestATimersContextMayUseTheLoopThatIsClosing(t *testing.T) {
	loop, err := eventloop.New()
	check.OK(t, err)
	posted := make(chan error, 1)
	timer.RunAfterContext(onStop{context.Background(), func() { posted <- loop.Post(nothing) }}, loop, day, nothing)
	closed := make(chan error, 1)
	go func() { closed <- loop.Close() }()
	check.OK(t, check.Receive(t, "the context's Post", posted))
	check.OK(t, check.Receive(t, "Close to return", closed))
}

// Guarantee 10.
func TestCloseFromAnyCallbackFinishesOnlyTheAcceptedTasks(t *testing.T) {
	for name, arrange := range map[string]func(*rig, func()){
		"task": func(r *rig, fn func()) { r.QueueInLoop(fn) },
		"timer": func(r *rig, fn func()) {
			r.RunAfter(-1, fn)
			r.RunAfter(0, r.note("timer of the same batch"))
		},
		"I/O": func(r *rig, fn func()) {
			for range 2 { // Whichever comes first closes the loop, and silences the other.
				r.watch(readable(r.t), eventloop.Readable, func(eventloop.Events) { fn() })
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			arrange(r, func() {
				r.QueueInLoop(r.note("before Quit"))
				r.Quit()
				r.QueueInLoop(r.note("before Close"))
				check.OK(t, r.Close())
				check.Equal(t, "a task is accepted", false, r.RunInLoop(r.note("inline")) || r.QueueInLoop(r.note("queued")))
				r.note("closed")()
			})
			before := descriptors(t)
			r.run()
			r.ran("closed", "before Quit", "before Close")
			check.Equal(t, "descriptors released", 3, before-descriptors(t))
		})
	}
}

// Guarantee 10.
func TestCloseDoesNotWaitForARunningCallback(t *testing.T) {
	r := newRig(t)
	r.QueueInLoop(func() {
		before := descriptors(t)
		closed := make(chan error, 1)
		go func() { closed <- r.Close() }()
		check.OK(t, check.Receive(t, "Close to return", closed))
		check.Equal(t, "descriptors while Run still needs them", before, descriptors(t))
	})
	r.run()
}

// Guarantees 9 and 10.
func TestAPanicAfterCloseReleasesTheDescriptorsAndLosesNoTask(t *testing.T) {
	before := descriptors(t)
	r := newRig(t)
	r.QueueInLoop(func() { check.OK(t, r.Close()); boom() })
	r.QueueInLoop(boom)
	for range crowd {
		r.QueueInLoop(r.note("task"))
	}
	check.Panics(t, "boom", r.run)
	check.Equal(t, "open descriptors", before, descriptors(t))
	check.Panics(t, "boom", r.run)
	is(t, eventloop.ErrClosed, r.Run(t.Context()))
	r.ran(slices.Repeat([]string{"task"}, crowd)...)
}

// Guarantee 10.
func TestEveryTaskAcceptedWhileCloseRacesIsRun(t *testing.T) {
	for round := range 30 {
		r := newRig(t)
		result := make(chan error, 1)
		go func() { result <- r.Run(t.Context()) }() // Close may come first.
		var accepted, ran atomic.Int32
		var callers sync.WaitGroup
		for range 2 {
			callers.Go(func() {
				for r.QueueInLoop(func() { ran.Add(1) }) {
					if accepted.Add(1) > int32(10*round) {
						is(t, nil, r.Close())
					}
				}
			})
		}
		callers.Wait()
		if err := check.Receive(t, "Run to return", result); err != nil {
			is(t, eventloop.ErrClosed, err)
		}
		check.Equal(t, "tasks run", accepted.Load(), ran.Load())
	}
}

// Guarantee 10.
func TestAClosedLoopTouchesNoReusedDescriptor(t *testing.T) {
	fd := readable(t)
	r := newRig(t)
	channel := r.watch(fd, 0, ignore)
	wait := r.start(t.Context())
	check.OK(t, r.Close())
	is(t, nil, wait())

	heir := newRig(t) // It takes the same numbers, for the same purposes.
	heir.watch(fd, eventloop.Readable, heir.noteEvents)
	r.Quit()
	is(t, eventloop.ErrClosed, channel.SetEvents(eventloop.Writable))
	check.OK(t, channel.Remove())
	check.OK(t, r.Close())
	is(t, eventloop.ErrClosed, r.Run(t.Context()))
	heir.turns(1)
	heir.ran("Readable")
	_, err := unix.Read(fd, make([]byte, 1))
	check.OK(t, err)
}

// Guarantees 9 and 10.
func TestATaskThatRepostsItselfAndPanicsCannotPutOffAStop(t *testing.T) {
	r := newRig(t)
	ctx, cancel := context.WithCancel(t.Context())
	var again func()
	again = func() {
		check.OK(t, r.Post(again))
		boom()
	}
	check.OK(t, r.Post(again))
	cancel()
	check.Panics(t, "boom", func() { _ = r.Run(ctx) })
	is(t, context.Canceled, r.Run(ctx))
}

// Guarantees 9 and 10.
func TestAStopThatAPanicInterruptedDoesNotEndARunWithANewContext(t *testing.T) {
	r := newRig(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	check.OK(t, r.Post(boom))
	check.Panics(t, "boom", func() { _ = r.Run(ctx) })
	r.RunAfter(0, func() { r.note("timer")(); r.Quit() })
	r.run()
	r.ran("timer")
}

// Guarantee 10.
func TestQuitAfterTheContextHasEndedRunsTheTasksBetweenThem(t *testing.T) {
	r := newRig(t)
	ctx, cancel := context.WithCancel(t.Context())
	check.OK(t, r.Post(func() {
		cancel()
		check.OK(t, r.Post(r.note("between")))
		r.Quit()
		check.OK(t, r.Post(r.note("after")))
	}))
	is(t, nil, r.Run(ctx))
	r.ran("between")
}
