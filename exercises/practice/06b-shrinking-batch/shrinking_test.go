package shrinking_test

import (
	"cmp"
	"slices"
	"testing"
	"time"

	shrinking "example.com/timerlab/exercises/practice/06b-shrinking-batch"
	"example.com/timerlab/exercises/practice/internal/crowd"
	"example.com/timerlab/exercises/practice/internal/diary"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step05-set-and-active/timerset"
)

const once, repeating = 0, time.Second

// A rig's timers are all due in the first batch, in the order they were added.
type rig struct {
	*diary.Diary
	queue *shrinking.Queue
	ids   map[string]timerset.ID
}

func newRig(t *testing.T) *rig {
	return &rig{diary.New(t, nil), shrinking.New(), map[string]timerset.ID{}}
}

// add adds a timer whose callback cancels the named timers.
func (r *rig) add(name string, interval time.Duration, cancels ...string) {
	t := timer.New(r.Func(name+" runs", func() { r.cancel(cancels...) }), clock.Start, interval)
	r.ids[name] = timerset.IDOf(t)
	r.queue.Add(t)
}

func (r *rig) cancel(names ...string) {
	for _, name := range names {
		r.Note("Cancel(%s) = %v", name, r.queue.Cancel(r.ids[name]))
	}
}

func (r *rig) twoBatches() {
	r.Try(func() {
		r.queue.RunExpired(clock.Start)
		r.Note("next batch")
		r.queue.RunExpired(clock.Start.Add(repeating))
	})
}

func TestACancelReachesTheRestOfTheBatch(t *testing.T) {
	r := newRig(t)
	r.add("a", once, "b")
	r.add("b", repeating)
	r.twoBatches()
	r.Want("a cancelled timer does not start, even in the same batch (rule 1)", "a runs", "Cancel(b) = true", "next batch")
}

func TestARepeaterMayCancelItself(t *testing.T) {
	r := newRig(t)
	r.add("a", repeating, "a", "a")
	r.add("b", once)
	r.twoBatches()
	r.Want("a repeater cancels itself, twice, while b waits in the batch (rules 2 and 3)",
		"a runs", "Cancel(a) = true", "Cancel(a) = false", "b runs", "next batch")
}

func TestASpentIDIsHarmless(t *testing.T) {
	r := newRig(t)
	r.add("a", once)
	r.add("b", once, "a", "b", "zero")
	r.add("c", once)
	r.twoBatches()
	r.cancel("c")
	r.Want("a spent id, a running one-shot and the zero id stop nothing (rule 3)", "a runs", "b runs",
		"Cancel(a) = false", "Cancel(b) = false", "Cancel(zero) = false", "c runs", "next batch", "Cancel(c) = false")
}

func TestTheOthersRunInOrder(t *testing.T) {
	r := newRig(t)
	r.add("a", once, "b", "d", "b")
	for _, name := range []string{"b", "c", "d", "e", "f"} {
		r.add(name, once)
	}
	r.twoBatches()
	r.Want("the timers that were not cancelled run once, in order (rules 1, 3 and 4)",
		"a runs", "Cancel(b) = true", "Cancel(d) = true", "Cancel(b) = false", "c runs", "e runs", "f runs", "next batch")
}

func TestRepeatersComeBackUnlessCancelled(t *testing.T) {
	r := newRig(t)
	r.add("a", repeating)
	r.add("b", once, "a")
	r.add("c", repeating)
	r.twoBatches()
	r.cancel("c", "c")
	r.Want("a repeater that has had its turn can still be cancelled (rules 2 and 4)",
		"a runs", "b runs", "Cancel(a) = true", "c runs", "next batch", "c runs", "Cancel(c) = true", "Cancel(c) = false")
}

func TestABatchMayBeLarge(t *testing.T) {
	q := shrinking.New()
	var ran crowd.Roll
	ids := make([]timerset.ID, crowd.Size)
	q.Add(timer.New(func() {
		for i := crowd.Size - 1; i > 0; i -= 2 {
			q.Cancel(ids[i])
		}
	}, clock.Start, once))
	for i := range ids {
		tm := timer.New(ran.Func(i), clock.Start, once)
		ids[i] = timerset.IDOf(tm)
		q.Add(tm)
	}
	q.RunExpired(clock.Start)
	ran.Want(t, "the first timer of a large batch cancels every other one (rules 1, 4 and 5): those that run", crowd.Even())
}

func TestItAgreesWithAListOfWhatIsToRun(t *testing.T) {
	type entry struct {
		id      timerset.ID
		due     timestamp.Timestamp
		pending bool // it has a run to come
	}
	model.CheckSideBySide(t, 400, "rule 5", func(r *model.Run) {
		q, now := shrinking.New(), clock.Start
		all := []*entry{{}} // T0 has the zero id
		var batch []int     // those of the running batch that have yet to start
		cancel := func() {
			i := r.IntN(len(all))
			r.Did("Cancel(T%d)", i)
			check.Equal(t, "rules 2 and 3: Cancel", all[i].pending, q.Cancel(all[i].id))
			all[i].pending = false
			batch = slices.DeleteFunc(batch, func(j int) bool { return j == i })
		}
		var add func()
		add = func() {
			i, interval := len(all), r.Times(0, 2, time.Second)
			e := &entry{due: now.Add(r.Times(1, 2, time.Second)), pending: true}
			r.Did("add T%d, due at %v, with an interval of %v", i, e.due.Sub(clock.Start), interval)
			tm := timer.New(func() {
				r.Did("T%d runs", i)
				check.Equal(t, "rules 1 and 4: the timer to run next", batch[:min(1, len(batch))], []int{i})
				batch, e.pending, e.due = batch[1:], interval > 0, now.Add(interval)
				r.Sometimes(cancel, cancel, add)
			}, e.due, interval)
			e.id, all = timerset.IDOf(tm), append(all, e)
			q.Add(tm)
		}
		r.Mix(add, add, add, cancel, func() {
			now = now.Add(r.Times(0, 2, time.Second))
			for i, e := range all {
				if e.pending && e.due <= now {
					batch = append(batch, i)
				}
			}
			slices.SortStableFunc(batch, func(i, j int) int { return cmp.Compare(all[i].due, all[j].due) })
			r.Did("RunExpired(%v)", now.Sub(clock.Start))
			q.RunExpired(now)
			check.Equal(t, "rule 4: the timers that were due and did not run", nil, batch)
		})
	})
}
