package calltest_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/timerlab/exercises/practice/internal/handloop"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step05-set-and-active/timerset"
)

// A bug is named by the rule that it breaks.
type bug string

const (
	none              bug = ""
	runsInline        bug = "some callbacks run inside the call that schedules them (rule 1)"
	dropsThePast      bug = "a timer whose time has passed never runs (rule 2)"
	putsOffThePast    bug = "a timer whose time has passed misses the loop's next turn (rule 2)"
	countsFromArrival bug = "a delay counts from when the loop hears of it (rule 3)"
	startsAtOnce      bug = "RunEvery does not wait an interval before its first run (rule 4)"
	startsEarly       bug = "RunEvery first runs a little before one interval has passed (rule 4)"
	startsLate        bug = "RunEvery first runs later than one interval from now (rule 4)"
	acceptsZero       bug = "RunEvery accepts an interval that is not positive (rule 5)"
	acceptsNegative   bug = "RunEvery accepts a negative interval (rule 5)"
	countsFromZero    bug = "cancelling the zero id can stop a loop's first timer (rule 6)"
	zeroIsTheNewest   bug = "cancelling the zero id can stop a loop's newest timer (rule 6)"
)

// A loop is step 08's, and is right unless it has a bug.
type loop struct {
	*handloop.Loop
	bug           bug
	first, newest timerset.ID
}

func (l *loop) Now() timestamp.Timestamp { return l.Clock.Now() }
func (l *loop) Stall(d time.Duration)    { l.Clock.Advance(d) }

func (l *loop) RunAt(when timestamp.Timestamp, callback func()) timerset.ID {
	if when < l.Now() {
		switch l.bug {
		case runsInline:
			callback()
			callback = func() {}
		case dropsThePast:
			callback = func() {}
		case putsOffThePast:
			when = l.Now().Add(time.Microsecond)
		}
	}
	return l.add(when, 0, callback)
}

func (l *loop) RunAfter(delay time.Duration, callback func()) timerset.ID {
	if l.bug != countsFromArrival {
		return l.RunAt(l.Now().Add(delay), callback)
	}
	var due timestamp.Timestamp
	l.QueueInLoop(func() { due = l.Now().Add(delay) })
	return l.RunAt(l.Now().Add(delay), func() {
		if due > l.Now() {
			l.RunAt(due, callback)
		} else {
			callback()
		}
	})
}

func (l *loop) RunEvery(interval time.Duration, callback func()) timerset.ID {
	if l.bug == acceptsZero && interval == 0 || l.bug == acceptsNegative && interval < 0 {
		return l.RunAfter(0, callback)
	}
	if interval <= 0 {
		panic("eventloop: non-positive interval")
	}
	first := l.Now().Add(interval)
	switch l.bug {
	case startsAtOnce:
		first = l.Now()
	case startsEarly:
		first = first.Add(-time.Microsecond)
	case startsLate:
		first = first.Add(interval)
	}
	return l.add(first, interval, callback)
}

func (l *loop) Cancel(id timerset.ID) {
	switch {
	case l.bug == countsFromZero && id == 0:
		id = l.first
	case l.bug == zeroIsTheNewest && id == 0:
		id = l.newest
	}
	l.Loop.Cancel(id)
}

func (l *loop) add(when timestamp.Timestamp, interval time.Duration, callback func()) timerset.ID {
	t := timer.New(callback, when, interval)
	l.Fail(l.Queue.Add(t))
	l.newest = timerset.IDOf(t)
	l.first = cmp.Or(l.first, l.newest)
	return l.newest
}

// A design uses a freedom that the rules leave.
type design string

const (
	countsDown        design = "numbers its timers downwards"
	newestFirst       design = "runs equal deadlines newest first"
	keepsTheBeat      design = "keeps a repeater that ran late on its old beat"
	panicsWithAnError design = "panics with an error, in words of its own"
)

// A listLoop is right. It has no queue and no alarm, only a list.
type listLoop struct {
	design design
	clock  *clock.Manual
	timers []entry
	made   timerset.ID
}

type entry struct {
	id       timerset.ID
	when     timestamp.Timestamp
	interval time.Duration
	callback func()
}

func (l *listLoop) Now() timestamp.Timestamp { return l.clock.Now() }
func (l *listLoop) Stall(d time.Duration)    { l.clock.Advance(d) }

func (l *listLoop) RunAt(when timestamp.Timestamp, callback func()) timerset.ID {
	return l.add(when, 0, callback)
}

func (l *listLoop) RunAfter(delay time.Duration, callback func()) timerset.ID {
	return l.add(l.Now().Add(delay), 0, callback)
}

func (l *listLoop) RunEvery(interval time.Duration, callback func()) timerset.ID {
	if interval <= 0 {
		if l.design == panicsWithAnError {
			panic(fmt.Errorf("cannot repeat at an interval of %v", interval))
		}
		panic("eventloop: non-positive interval")
	}
	return l.add(l.Now().Add(interval), interval, callback)
}

func (l *listLoop) Cancel(id timerset.ID) {
	l.timers = slices.DeleteFunc(l.timers, func(e entry) bool { return e.id == id })
}

func (l *listLoop) add(when timestamp.Timestamp, interval time.Duration, callback func()) timerset.ID {
	l.made++
	e := entry{l.made, when, interval, callback}
	if l.design == countsDown {
		e.id = math.MaxInt64 - l.made
	}
	if l.design == newestFirst {
		l.timers = slices.Insert(l.timers, 0, e)
	} else {
		l.timers = append(l.timers, e)
	}
	return e.id
}

func (l *listLoop) RunFor(d time.Duration) {
	end := l.Now().Add(d)
	for len(l.timers) > 0 {
		e := slices.MinFunc(l.timers, func(a, b entry) int { return cmp.Compare(a.when, b.when) })
		if e.when > end {
			break
		}
		l.clock.Advance(e.when.Sub(l.Now()))
		l.retire(e)
		e.callback()
	}
	l.clock.Advance(end.Sub(l.Now()))
}

// retire takes out a timer that is about to run, or moves it on if it repeats.
func (l *listLoop) retire(e entry) {
	if e.interval == 0 {
		l.Cancel(e.id)
		return
	}
	wait := e.interval
	if l.design == keepsTheBeat {
		wait -= l.Now().Sub(e.when) % e.interval
	}
	i := slices.IndexFunc(l.timers, func(other entry) bool { return other.id == e.id })
	l.timers[i].when = l.Now().Add(wait)
}
