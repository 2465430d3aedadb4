package tickets_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	tickets "example.com/timerlab/exercises/practice/07b-lost-in-the-post"
	"example.com/timerlab/exercises/practice/internal/crowd"
	"example.com/timerlab/exercises/practice/internal/diary"
	"example.com/timerlab/exercises/practice/internal/handloop"
	"example.com/timerlab/exercises/practice/internal/interleave"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step05-set-and-active/timerset"
)

const ms = time.Millisecond

// A guardedQueue is the loop's queue, and objects to any other caller.
type guardedQueue struct {
	t    *testing.T
	loop *handloop.Loop
}

func (q guardedQueue) guard(method string) {
	if !q.loop.IsInLoopThread() {
		q.t.Fatalf("only the loop touches the queue (rule 4): another goroutine has called its %s", method)
	}
}

func (q guardedQueue) Add(t *timer.Timer) error {
	q.guard("Add")
	return q.loop.Queue.Add(t)
}

func (q guardedQueue) Cancel(id timerset.ID) {
	q.guard("Cancel")
	q.loop.Queue.Cancel(id)
}

func setUp(t *testing.T) (*tickets.Forwarder, *handloop.Loop, *diary.Diary) {
	l := handloop.New(t)
	return tickets.New(l, guardedQueue{t, l}), l, diary.New(t, l.Clock.Elapsed)
}

// every describes a repeater whose first run is one interval after the start.
func every(interval time.Duration, callback func()) *tickets.Request {
	return &tickets.Request{When: clock.Start.Add(interval), Interval: interval, Callback: func(*tickets.Ticket) { callback() }}
}

func TestTheCallerMayReuseItsRequest(t *testing.T) {
	f, l, d := setUp(t)
	r := every(20*ms, d.Func("a"))
	f.Add(r)
	*r = *every(30*ms, d.Func("b"))
	f.Add(r)
	l.RunFor(40 * ms)
	d.Want("one Request is filled in for a, and then again for b (rule 1)", "a at 20ms", "b at 30ms", "a at 40ms")
}

func TestFirstIsTheFirstDeadline(t *testing.T) {
	f, l, _ := setUp(t)
	l.Woken = func() { l.RunFor(25 * ms) }
	ticket := f.Add(every(10*ms, func() {}))
	check.Equal(t, "the loop runs a 10ms repeater twice before Add returns (rule 2): First",
		"10ms", ticket.First.Sub(clock.Start).String())
}

func TestTheTicketIsReadyForTheFirstRun(t *testing.T) {
	f, l, d := setUp(t)
	l.Woken = func() { l.RunFor(25 * ms) }
	r := every(10*ms, nil)
	r.Callback = func(own *tickets.Ticket) {
		d.Note("run, with First set: %v,", own.First == r.When)
		f.Cancel(own)
	}
	f.Add(r)
	d.Want("a repeater runs, and cancels itself, before Add returns (rule 2)", "run, with First set: true, at 10ms")
}

func TestACancelMayOvertakeItsAdd(t *testing.T) {
	f, l, d := setUp(t)
	a := f.Add(every(10*ms, d.Func("a")))
	f.Add(every(15*ms, d.Func("b")))
	l.Do(func() { f.Cancel(a) })
	l.RunFor(0)
	waiting := l.Queue.Len()
	l.RunFor(15 * ms)
	d.Want("the loop cancels a while the adds of a and b are still pending (rule 3)", "b at 15ms")
	check.Equal(t, "a cancelled timer does not stay in the queue (rule 4): timers there once both adds had arrived", 1, waiting)
}

func TestACancelOnTheLoopIsImmediate(t *testing.T) {
	f, l, d := setUp(t)
	var b *tickets.Ticket
	f.Add(every(10*ms, d.Func("a", func() { f.Cancel(b) })))
	b = f.Add(every(10*ms, d.Func("b")))
	l.RunFor(10 * ms)
	d.Want("a cancels b, which is due in the same batch (rule 3)", "a at 10ms")
}

func TestACancelFromElsewhereGoesThroughTheLoop(t *testing.T) {
	f, l, d := setUp(t)
	a := f.Add(every(10*ms, d.Func("a")))
	l.RunFor(10 * ms)
	before := fmt.Sprintf("%+v", a)
	f.Cancel(a)
	check.Equal(t, "only the loop changes a ticket (rule 5): the ticket after another goroutine's Cancel, before the loop's turn",
		before, fmt.Sprintf("%+v", a))
	f.Cancel(a)
	l.RunFor(0)
	check.Equal(t, "a cancelled timer does not stay in the queue (rule 4): timers there", 0, l.Queue.Len())
	l.RunFor(50 * ms)
	d.Want("another goroutine cancels a after its first run (rule 4)", "a at 10ms")
}

func TestAnyNumberOfAddsMayBePending(t *testing.T) {
	f, l, _ := setUp(t)
	var ran crowd.Roll
	all := make([]*tickets.Ticket, crowd.Size)
	for i := range all {
		all[i] = f.Add(every(10*ms, ran.Func(i)))
	}
	l.Do(func() {
		for i := 1; i < len(all); i += 2 {
			f.Cancel(all[i])
		}
	})
	l.RunFor(10 * ms)
	const rule = "a late loop cancels every other one of many pending adds (rules 3, 4 and 6): "
	ran.Want(t, rule+"the timers that run", crowd.Even())
	check.Equal(t, rule+"the timers in the queue", len(ran), l.Queue.Len())
}

func TestItAgreesWithAListOfTickets(t *testing.T) {
	type entry struct {
		ticket       *tickets.Ticket
		at, interval time.Duration
		pending      bool // it has a run to come
	}
	model.CheckSideBySide(t, 300, "rule 6", func(r *model.Run) {
		f, l, _ := setUp(t)
		unit := model.Micros(r, time.Microsecond, model.Year)
		var all []*entry
		var request tickets.Request // one serves for every Add
		cancel := func() {
			if len(all) > 0 {
				i := r.IntN(len(all))
				r.Did("cancel T%d (on the loop: %v)", i, l.IsInLoopThread())
				f.Cancel(all[i].ticket)
				all[i].pending = false
			}
		}
		var add func()
		add = func() {
			i, e := len(all), &entry{at: l.Clock.Elapsed() + r.Times(1, 3, unit), interval: r.Times(-1, 2, unit), pending: true}
			r.Did("add T%d, due at %v, with an interval of %v (on the loop: %v)", i, e.at, e.interval, l.IsInLoopThread())
			first := clock.Start.Add(e.at)
			request = tickets.Request{When: first, Interval: e.interval, Callback: func(own *tickets.Ticket) {
				r.Did("T%d runs at %v", i, l.Clock.Elapsed())
				check.Equal(t, "rules 1 and 3: it is due, and has not been cancelled", true, e.pending && e.at == l.Clock.Elapsed())
				check.Equal(t, "rule 2: First", first, own.First)
				e.at, e.pending = e.at+e.interval, e.interval > 0
				r.Sometimes(cancel, cancel, cancel, add)
			}}
			e.ticket = f.Add(&request)
			all = append(all, e)
		}
		r.Mix(add, add, cancel, func() { l.Do(add) }, func() { l.Do(cancel) }, func() {
			d := r.Times(0, 2, unit)
			r.Did("the loop runs for %v", d)
			l.RunFor(d)
			pending := 0
			for i, e := range all {
				if e.pending {
					pending++
					check.Equal(t, fmt.Sprintf("rule 1: T%d has missed a run", i), false, e.at <= l.Clock.Elapsed())
				}
			}
			check.Equal(t, "rule 4: the timers in the queue", pending, l.Queue.Len())
		})
	})
}

// A sharedLoop takes other goroutines' functors under a lock, as step 07's does.
type sharedLoop struct {
	*handloop.Loop
	mu     sync.Locker
	posted []func() // guarded by mu
}

func (l *sharedLoop) RunInLoop(f func()) {
	if l.IsInLoopThread() {
		f()
	} else {
		l.QueueInLoop(f)
	}
}

func (l *sharedLoop) QueueInLoop(f func()) {
	if l.IsInLoopThread() {
		l.Loop.QueueInLoop(f)
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.posted = append(l.posted, f)
}

// turn runs what has been posted, and then the timers that are due.
func (l *sharedLoop) turn() {
	l.mu.Lock()
	posted := l.posted
	l.posted = nil
	l.mu.Unlock()
	for _, f := range posted {
		l.Do(f)
	}
	l.RunFor(0)
}

//timerlab:race
func TestAnyTwoCallsMayOverlap(t *testing.T) {
	interleave.Pairs(t, func(lock sync.Locker) interleave.Scene {
		l := &sharedLoop{Loop: handloop.New(t), mu: lock}
		f := tickets.New(l, l.Queue)
		var firsts []timestamp.Timestamp
		add := func() *tickets.Ticket {
			return f.Add(&tickets.Request{When: clock.Start, Interval: ms, Callback: func(own *tickets.Ticket) {
				firsts = append(firsts, own.First)
				f.Cancel(own)
			}})
		}
		old := add()
		return interleave.Scene{
			Calls: map[string]func(){
				"Add":             func() { add() },
				"Add another":     func() { add() },
				"Cancel":          func() { f.Cancel(old) },
				"Cancel again":    func() { f.Cancel(old) },
				"the loop's turn": l.turn,
			},
			Outcome: func() string {
				l.turn()
				return fmt.Sprintf("timers run with First at %v, and %d stay in the queue", firsts, l.Queue.Len())
			},
		}
	})
}
