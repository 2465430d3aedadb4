package core

import (
	"math"

	"example.com/timerlab/final/internal/funcname"
)

// pass is one sweep over the timers that were due when it began. A budget or a
// panic can leave it open, and the next call to drive the queue goes on with it.
type pass struct {
	open    bool
	time    Time   // of the open pass, or else of the last
	runs    uint64 // claimed in all passes
	driving bool   // somebody is taking its steps
}

// job is one claimed run of a timer.
type job struct {
	id  ID
	seq uint64 // the timer's, as claim left it; if that changes, somebody has moved it
	due Time   // the deadline that it is run for

	repeats  bool
	nextTick Time // when a repeater is next due
	missed   int  // how many of its ticks were skipped

	fn   func()                // nil for a ticker
	tick func(missed int) bool // nil for any other
	name funcname.Code         // of the user's function, if the callback only wraps it
}

// call calls the callback, and reports false if a ticker has asked to stop.
func (j *job) call() (again bool) {
	if j.fn == nil {
		return j.tick(j.missed)
	}
	j.fn()
	return true
}

// outcome is what one step of a pass has done.
type outcome uint8

const (
	claimed  outcome = iota // it has filled in a job, to be called and then finished
	refiled                 // it has done a little sorting, on the way to the next timer
	passDone                // it has closed the pass
)

// RunExpired runs the timers that are due at now, and returns how many ran.
func (q *Queue) RunExpired(now Time) int {
	q.startDriving()
	defer q.stopDriving()
	before := q.runs()
	if q.inPass() { // A panic cut the last pass short. Finish it before ours.
		q.sweep(now)
	}
	q.sweep(now)
	return int(q.runs() - before)
}

// sweep takes all the steps of a pass. Scheduler.sweep does the same around a lock.
func (q *Queue) sweep(now Time) {
	q.begin(now)
	var j job
	for q.inPass() {
		did := q.next(&j, now)
		if did == claimed {
			q.run(&j)
		}
	}
}

func (q *Queue) run(j *job) {
	defer q.finish(j) // Even after a panic.
	j.fn()
}

// startDriving makes its caller the only one that takes steps.
func (q *Queue) startDriving() {
	if q.pass.driving {
		panic("timer: RunExpired called while another is under way")
	}
	q.init()
	q.pass.driving = true
}

func (q *Queue) stopDriving()   { q.pass.driving = false }
func (q *Queue) isDriven() bool { return q.pass.driving }
func (q *Queue) inPass() bool   { return q.pass.open }
func (q *Queue) passTime() Time { return q.pass.time }
func (q *Queue) runs() uint64   { return q.pass.runs }

// begin opens a pass at now, unless one is open.
func (q *Queue) begin(now Time) {
	if q.pass.open {
		q.pass.time = earlier(q.pass.time, now) // Even then, nothing may run early.
		return
	}
	q.pass.open = true
	q.pass.time = now.reachable()
	// Hold back what is added or moved from here on, or a timer that re-adds
	// itself would never let the pass end.
	q.ordered.hold(q.pass.time.ns, q.seq)
}

// next takes one step of the open pass, which is always a short one.
func (q *Queue) next(j *job, now Time) outcome {
	first, isBound := q.ordered.first()
	if first.when > q.pass.time.ns {
		q.pass.open = false
		q.ordered.stopHolding()
		return passDone
	}
	if isBound {
		q.ordered.refileFirst()
		return refiled
	}
	q.claim(j, first.item, now)
	return claimed
}

// claim starts a run of a due timer. A repeater is re-armed here, before its
// callback, so that cancelling it from the callback needs no special case.
func (q *Queue) claim(j *job, slot uint32, now Time) {
	q.pass.runs++
	n := q.active.at(slot)
	j.id = q.active.id(slot, n)
	j.seq = n.seq
	j.due = Time{n.when}
	j.fn = n.fn
	j.repeats = n.flags&repeats != 0
	if n.flags&hasExtra != 0 {
		e := q.extras.at(slot)
		j.tick, j.name = e.tick, e.name
	}
	if j.repeats {
		q.rearm(j, n, now)
		return
	}
	n.state = running
	q.pending--
	q.ordered.remove(n)
}

// rearm moves a job's repeater to its first tick after now. It counts from the
// deadline, so that lateness does not add up.
func (q *Queue) rearm(j *job, n *node, now Time) {
	interval := uint64(n.delay)
	missed := (now.reachable().ns - j.due.ns) / interval
	j.missed = int(min(missed, math.MaxInt))
	j.nextTick = Time{addSaturating(j.due.ns+missed*interval, interval)}
	q.arm(n, j.nextTick)
	q.ordered.updateLater(j.id.slot, n)
	j.seq = n.seq
}

// skipTicks re-arms a job's repeater by a later time, unless it has been moved or cancelled.
func (q *Queue) skipTicks(j *job, now Time) {
	n := q.active.find(j.id)
	if n != nil && n.seq == j.seq {
		q.rearm(j, n, now)
	}
}

// finish is called when a job's callback has ended. It frees a one-shot that has
// not been moved since claim.
func (q *Queue) finish(j *job) {
	n := q.active.find(j.id)
	if n != nil && n.seq == j.seq && n.state != pending {
		q.end(j.id.slot, n)
	}
}

// excuse strikes out a one-shot's run that is under way. If the timer is now
// moved it keeps its seq, so the pass does not hold it back.
func (q *Queue) excuse(j *job) {
	n := q.active.find(j.id)
	if n != nil && n.state == running {
		q.pass.runs--
		n.state = excused
	}
}

// refileAhead does a short piece of a later pass's sorting, and reports whether
// there was any to do.
func (q *Queue) refileAhead() bool { return q.ordered.refileAhead() }

// nextRefileAt returns when a driver should wake up for refileAhead.
func (q *Queue) nextRefileAt() Time { return Time{q.ordered.nextRefileAt()} }

// nextWork returns when there is next something to run or to refile. Unlike Next
// it counts what cancelled timers have left, so that it is cleared away in time.
func (q *Queue) nextWork() Time { return earlier(Time{q.ordered.earliest()}, q.nextRefileAt()) }

// oldestDeadline is Next, made exact if it is overdue and a little work can do
// that: what looks due may be only what a cancel or a move has left behind.
func (q *Queue) oldestDeadline(now Time) Time {
	const mostRefiles = 16
	for range mostRefiles {
		first, isBound := q.ordered.first()
		if q.pending == 0 || !isBound || first.when > now.reachable().ns {
			break
		}
		q.ordered.refileFirst()
	}
	return q.Next()
}
