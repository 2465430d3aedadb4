package testcancel_test

import (
	"slices"
	"time"

	testcancel "example.com/timerlab/exercises/practice/05b-test-cancel"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step03-timerfd/alarm"
	"example.com/timerlab/step05-set-and-active/timerset"
)

// A design uses a freedom that the rules leave. In the zero design a cancel
// leaves the alarm alone.
type design string

const (
	movesTheAlarm design = "sets the alarm for the earliest timer left after a cancel"
	parksTheAlarm design = "sets the alarm after any call of Cancel, for timestamp.Never if no timer is left"
)

// A bug is named by the rule that it breaks.
type bug string

const (
	takesTheFirst        bug = "among equal deadlines, a cancel may take out an older timer (rule 1)"
	takesTheLast         bug = "among equal deadlines, a cancel may take out a newer timer (rule 1)"
	takesThemAll         bug = "a cancel takes out every timer with the same deadline (rule 1)"
	keepsTheFirstKey     bug = "a repeater that has run cannot be cancelled (rule 2)"
	repeatsUncounted     bug = "a repeater that has run goes on after its cancel, though Len drops (rule 2)"
	stallsOnAnEmptyBatch bug = "when the earliest timer is cancelled, the later ones never run (rule 3)"
	nextIsEarly          bug = "when the earliest timer is cancelled, the next runs early (rule 3)"
	nextIsLate           bug = "when the earliest timer is cancelled, the next runs late (rule 3)"
	countsTheCancelled   bug = "Len counts a cancelled timer until the next batch (rule 4)"
	spentStaysActive     bug = "Len counts a one-shot that has run, until its id is cancelled (rule 4)"
	zeroSilences         bug = "the zero id keeps a waiting timer from running (rule 5)"
	zeroCounts           bug = "cancelling the zero id makes Len wrong (rule 5)"
	spentSilences        bug = "cancelling a one-shot that has run keeps another timer from running (rule 5)"
	spentCounts          bug = "cancelling a one-shot that has run makes Len wrong (rule 5)"
	secondSilences       bug = "cancelling an id for the second time keeps another timer from running (rule 5)"
	secondCounts         bug = "cancelling an id for the second time makes Len wrong (rule 5)"
)

// A queue is right, unless it has a bug.
type queue struct {
	design  design
	bug     bug
	clock   clock.Clock
	alarm   alarm.Alarm
	entries []timerset.Entry // in order

	// Only the bugs need these.
	ran, cancelled, silenced map[timerset.ID]bool
	miscount                 int
}

// empty returns a new queue with q's design and bug.
func (q queue) empty(c clock.Clock, a alarm.Alarm) testcancel.Queue {
	q.clock, q.alarm = c, a
	q.ran, q.cancelled, q.silenced = map[timerset.ID]bool{}, map[timerset.ID]bool{}, map[timerset.ID]bool{}
	return &q
}

func (q *queue) Len() int { return len(q.entries) + q.miscount }

func (q *queue) insert(t *timer.Timer) {
	q.entries = append(q.entries, timerset.EntryOf(t))
	slices.SortFunc(q.entries, timerset.Compare)
}

func (q *queue) arm() error {
	switch {
	case len(q.entries) > 0:
		return q.alarm.Reset(q.entries[0].Expiration)
	case q.design == parksTheAlarm:
		return q.alarm.Reset(timestamp.Never)
	}
	return nil
}

func (q *queue) Add(t *timer.Timer) error {
	q.insert(t)
	if q.entries[0].Timer != t {
		return nil
	}
	return q.arm()
}

func (q *queue) Cancel(id timerset.ID) {
	i := slices.IndexFunc(q.entries, func(e timerset.Entry) bool { return timerset.IDOf(e.Timer) == id })
	if i >= 0 {
		q.remove(i, id)
	} else {
		q.ignore(id)
	}
	if q.design == movesTheAlarm && i >= 0 || q.design == parksTheAlarm {
		if err := q.arm(); err != nil {
			panic(err)
		}
	}
}

// remove takes out the timer that id names, which is at i.
func (q *queue) remove(i int, id timerset.ID) {
	due := q.entries[i].Expiration
	tied := func(e timerset.Entry) bool { return e.Expiration == due }
	from, to := i, i+1
	switch {
	case q.bug == takesTheFirst:
		from = slices.IndexFunc(q.entries, tied)
		to = from + 1
	case q.bug == takesTheLast:
		for to < len(q.entries) && tied(q.entries[to]) {
			from, to = to, to+1
		}
	case q.bug == takesThemAll:
		q.entries, q.cancelled[id] = slices.DeleteFunc(q.entries, tied), true
		return
	case q.bug == keepsTheFirstKey && q.ran[id]:
		return
	case q.bug == repeatsUncounted && q.ran[id]:
		q.miscount--
		return
	case q.bug == nextIsEarly && i == 0 && len(q.entries) > 1:
		q.entries[1].Expiration = due
	case q.bug == nextIsLate && i == 0 && len(q.entries) > 1:
		q.entries[1].Expiration = q.entries[1].Expiration.Add(time.Millisecond)
		slices.SortFunc(q.entries, timerset.Compare)
	case q.bug == countsTheCancelled:
		q.miscount++
	}
	q.entries, q.cancelled[id] = slices.Delete(q.entries, from, to), true
}

// ignore is given an id that names no waiting timer, and should do nothing.
func (q *queue) ignore(id timerset.ID) {
	zero, second := id == 0, q.cancelled[id]
	spent := q.ran[id] && !second
	switch {
	case q.bug == zeroCounts && zero, q.bug == spentCounts && spent, q.bug == secondCounts && second:
		q.miscount--
	case q.bug == spentStaysActive && spent:
		q.miscount--
		q.cancelled[id] = true
	case q.bug == zeroSilences && zero, q.bug == spentSilences && spent, q.bug == secondSilences && second:
		for _, e := range q.entries {
			q.silenced[timerset.IDOf(e.Timer)] = true
		}
	}
}

func (q *queue) HandleRead() error {
	if err := q.alarm.Read(); err != nil {
		return err
	}
	if q.bug == countsTheCancelled {
		q.miscount = 0
	}
	now := q.clock.Now()
	var batch []*timer.Timer
	for len(q.entries) > 0 && q.entries[0].Expiration <= now {
		batch = append(batch, q.entries[0].Timer)
		q.entries = q.entries[1:]
	}
	if q.bug == stallsOnAnEmptyBatch && batch == nil {
		return nil
	}
	for _, t := range batch {
		q.ran[timerset.IDOf(t)] = true
		if !q.silenced[timerset.IDOf(t)] {
			t.Run()
		}
		if t.Repeat() {
			t.Restart(now)
			q.insert(t)
		} else if q.bug == spentStaysActive {
			q.miscount++
		}
	}
	return q.arm()
}

// A markingQueue is right. It leaves a cancelled timer in place until it is due.
type markingQueue struct {
	clock   clock.Clock
	alarm   alarm.Alarm
	set     *timerset.Set
	waiting map[timerset.ID]bool
}

func newMarkingQueue(c clock.Clock, a alarm.Alarm) testcancel.Queue {
	return &markingQueue{clock: c, alarm: a, set: timerset.New(), waiting: map[timerset.ID]bool{}}
}

func (q *markingQueue) Len() int              { return len(q.waiting) }
func (q *markingQueue) Cancel(id timerset.ID) { delete(q.waiting, id) }

func (q *markingQueue) Add(t *timer.Timer) error {
	q.waiting[timerset.IDOf(t)] = true
	q.set.Insert(t)
	return q.arm()
}

func (q *markingQueue) HandleRead() error {
	if err := q.alarm.Read(); err != nil {
		return err
	}
	now := q.clock.Now()
	for _, t := range q.set.GetExpired(now) {
		id := timerset.IDOf(t)
		if !q.waiting[id] {
			continue
		}
		delete(q.waiting, id)
		t.Run()
		if t.Repeat() {
			t.Restart(now)
			q.waiting[id] = true
			q.set.Insert(t)
		}
	}
	return q.arm()
}

func (q *markingQueue) arm() error {
	if earliest, ok := q.set.Earliest(); ok {
		return q.alarm.Reset(earliest)
	}
	return nil
}
