package eventloop_test

import (
	"iter"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
	"weak"

	"golang.org/x/sys/unix"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// Guarantee 14.
func TestRunInLoopIsInlineOnlyOnTheLoopAndQueueInLoopNever(t *testing.T) {
	r := newRig(t)
	check.Equal(t, "RunInLoop", true, r.RunInLoop(func() {
		check.Equal(t, "QueueInLoop", true, r.QueueInLoop(r.note("queued")))
		check.Equal(t, "RunInLoop", true, r.RunInLoop(r.note("inline")))
		var other sync.WaitGroup
		other.Go(func() { r.RunInLoop(r.note("from another goroutine")) })
		other.Wait()
		r.note("returning")()
		r.Quit()
	}))
	r.ran()
	r.run()
	r.ran("inline", "returning", "queued", "from another goroutine")
}

// Guarantee 14.
func TestInLoopIsTrueInEveryCallbackAndNowhereElse(t *testing.T) {
	r, other := newRig(t), newRig(t)
	other.start(t.Context())
	got := map[string]bool{"before Run": r.InLoop()}
	r.watch(readable(t), eventloop.Readable, func(eventloop.Events) { got["I/O"] = r.InLoop() })
	r.RunAfter(ms, func() {
		got["timer"] = r.InLoop()
		other.onLoop(func() { got["another loop"] = r.InLoop() })
		got["timer, after blocking"] = r.InLoop()
		r.QueueInLoop(func() { got["task"] = r.InLoop() })
		r.Quit()
	})
	r.run()
	got["after Run"] = r.InLoop()
	check.Equal(t, "InLoop", map[string]bool{
		"I/O": true, "timer": true, "timer, after blocking": true, "task": true,
		"before Run": false, "another loop": false, "after Run": false,
	}, got)
}

// On a locked thread, resuming an iterator from elsewhere would end the program.
//
// Guarantee 14.
func TestCallbacksRunOnAnOrdinaryGoroutine(t *testing.T) {
	isolated(t, func() {
		next, stop := iter.Pull(slices.Values([]string{"I/O", "timer", "task"}))
		defer stop()
		r := newRig(t)
		pull := func() { name, _ := next(); r.note(name)() }
		r.watch(readable(t), eventloop.Readable, func(eventloop.Events) { pull() })
		r.RunAfter(0, pull)
		r.QueueInLoop(pull)
		r.turns(1)
		r.ran("I/O", "timer", "task")
	})
}

// Guarantee 14.
func TestACallerThatLocksItsThreadKeepsIt(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	r := newRig(t)
	want, got := map[int]bool{unix.Gettid(): true}, map[int]bool{}
	for range 20 {
		r.RunAfter(100*time.Microsecond, func() { got[unix.Gettid()] = true; r.Quit() })
		r.run()
		runtime.Gosched()
	}
	check.Equal(t, "threads", want, got)
}

// Guarantee 14.
func TestEachGoroutinesTasksRunOnceAndInOrder(t *testing.T) {
	r := newRig(t)
	r.start(t.Context())
	const tasks = 3 * crowd
	var next [3]int
	var senders sync.WaitGroup
	for sender := range next {
		senders.Go(func() {
			for i := range tasks {
				r.QueueInLoop(func() {
					if next[sender] == i {
						next[sender]++
					} else {
						next[sender] = -1
					}
				})
			}
		})
	}
	senders.Wait()
	r.onLoop(nothing)
	check.Equal(t, "tasks run in order", [3]int{tasks, tasks, tasks}, next)
}

// Guarantee 14.
func TestTasksStayInOrderWhileTheBacklogGrows(t *testing.T) {
	r := newRig(t)
	var want, got []int
	var queue func()
	queue = func() {
		i := len(want)
		want = append(want, i)
		r.QueueInLoop(func() {
			got = append(got, i)
			if len(want) < 3*crowd {
				queue()
				queue()
			} else {
				r.Quit()
			}
		})
	}
	queue()
	r.run()
	check.Equal(t, "order", want, got)
}

// Each task comes just as the loop is going back to sleep.
//
// Guarantee 8.
func TestATaskWakesTheLoop(t *testing.T) {
	r := newRig(t)
	r.start(t.Context())
	for range 200 {
		r.onLoop(nothing)
	}
	r.sleeps(2 * ms)
	r.onLoop(nothing)
}

// Limit: tasks.
func TestATaskPastMaxTasksIsRefusedAndHarmsNoOther(t *testing.T) {
	r := newRig(t)
	ran := 0
	count := func() { ran++ }
	for i := range eventloop.MaxTasks {
		if err := r.Post(count); err != nil {
			t.Fatalf("task %d: %v", i, err)
		}
	}
	is(t, eventloop.ErrTooManyTasks, r.Post(count))
	check.Equal(t, "QueueInLoop or RunInLoop", false, r.QueueInLoop(count) || r.RunInLoop(count))
	r.Quit()
	check.OK(t, r.Run(t.Context())) // With no time limit, as the race detector makes it slow.
	check.Equal(t, "tasks run", eventloop.MaxTasks, ran)
	check.OK(t, r.Post(count))
}

// Guarantee 6.
func TestANilTaskPanicsAtTheCall(t *testing.T) {
	r := newRig(t)
	all := func() {
		check.Panics(t, "nil task", func() { r.RunInLoop(nil) })
		check.Panics(t, "nil task", func() { r.QueueInLoop(nil) })
		check.Panics(t, "nil task", func() { _ = r.Post(nil) })
	}
	all()
	r.QueueInLoop(all)
	r.turns(1)
}

// Guarantee 9.
func TestAPanicInAnyCallbackLosesNoTask(t *testing.T) {
	for name, arrange := range map[string]func(*rig){
		"task":  func(r *rig) { r.QueueInLoop(boom) },
		"timer": func(r *rig) { r.RunAfter(0, boom) },
		"I/O": func(r *rig) {
			var channel *eventloop.Channel
			channel = r.watch(readable(r.t), eventloop.Readable, func(eventloop.Events) {
				check.OK(r.t, channel.Remove())
				boom()
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.QueueInLoop(r.note("first"))
			arrange(r)
			r.QueueInLoop(r.note("second"))
			r.RunAfter(ms, func() { r.QueueInLoop(r.Quit) })
			check.Panics(t, "boom", r.run)
			check.Equal(t, "InLoop after the panic", false, r.InLoop())
			r.run()
			r.ran("first", "second")
		})
	}
}

// The rest of the batch is all the work there is, so nothing else would wake the loop.
//
// Guarantee 9.
func TestTheTasksBehindAPanicRunWithoutAWakeUp(t *testing.T) {
	r := newRig(t)
	r.QueueInLoop(boom)
	r.QueueInLoop(r.Quit)
	check.Panics(t, "boom", r.run)
	r.run()
}

// Guarantee 11.
func TestTheLoopLetsGoOfTasksChannelsAndTimers(t *testing.T) {
	for name, use := range map[string]func(*rig, func()){
		"a task that ran": func(r *rig, fn func()) { r.QueueInLoop(fn); r.turns(1) },
		"a removed Channel": func(r *rig, fn func()) {
			channel := r.watch(readable(r.t), eventloop.Readable, func(eventloop.Events) { fn() })
			r.turns(1)
			check.OK(r.t, channel.Remove())
		},
		"all of them, at Close": func(r *rig, fn func()) {
			r.QueueInLoop(fn)
			r.RunAfter(day, fn)
			r.RunTicks(day, func(int) bool { fn(); return true })
			r.watch(readable(r.t), eventloop.Readable, func(eventloop.Events) { fn() })
			check.OK(r.t, r.Close())
			is(t, eventloop.ErrClosed, r.Run(t.Context())) // The task is kept for this.
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			payload := new([64]byte)
			ref := weak.Make(payload)
			use(r, func() { payload[0]++ })
			runtime.GC()
			check.Equal(t, "the callback is held", false, ref.Value() != nil)
			runtime.KeepAlive(r)
		})
	}
}
