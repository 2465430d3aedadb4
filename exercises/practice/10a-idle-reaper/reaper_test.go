package reaper_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	reaper "example.com/timerlab/exercises/practice/10a-idle-reaper"
	"example.com/timerlab/exercises/practice/internal/crowd"
	"example.com/timerlab/exercises/practice/internal/diary"
	"example.com/timerlab/exercises/practice/internal/interleave"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/exercises/practice/internal/simulated"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const s, idle = time.Second, 10 * time.Second

type rig struct {
	*reaper.Reaper
	*diary.Diary
	*simulated.Manager
	onDrop func(id int)
}

func newRig(t *testing.T, lock sync.Locker) *rig { return newRigWith(t, lock, idle) }

func newRigWith(t *testing.T, lock sync.Locker, idle time.Duration) *rig {
	r := &rig{Manager: simulated.New(), onDrop: func(int) {}}
	r.Diary = diary.New(t, r.Elapsed)
	r.Reaper = reaper.New(r.Manager, lock, idle, func(id int) {
		r.Note("drop %d", id)
		r.onDrop(id)
	})
	return r
}

// start moves the clock to at, and starts the timers that are due then. Their
// callbacks get no further until the result is called.
func (r *rig) start(at time.Duration) (finish func()) {
	r.RunUntil(at - 1)
	r.Clock.Advance(1)
	callbacks := r.AppendExpired(nil)
	return func() {
		for _, callback := range callbacks {
			callback()
		}
	}
}

func TestSilenceDropsAConnectionOnTime(t *testing.T) {
	r := newRig(t, interleave.NewLock(t))
	r.Open(0)
	r.Open(1)
	r.RunUntil(1234 * time.Millisecond)
	r.Open(2)
	for _, at := range []time.Duration{4 * s, 13 * s, 22 * s} {
		r.RunUntil(at)
		r.Touch(0)
	}
	r.RunUntil(time.Minute)
	r.Want("idle is 10s; 0 and 1 open at once and 2 at 1.234s; 0 is touched at 4s, 13s and 22s (rule 1)",
		"drop 1 at 10s", "drop 2 at 11.234s", "drop 0 at 32s")
}

func TestOnlyAnOpenConnectionAnswers(t *testing.T) {
	r := newRig(t, interleave.NewLock(t))
	r.Open(1)
	r.Open(2)
	check.Equal(t, "an open connection answers (rule 2): Touch and Close", []bool{true, true}, []bool{r.Touch(1), r.Close(1)})
	r.RunUntil(idle)
	for id, state := range []string{"was never opened", "is closed", "has been dropped"} {
		check.Equal(t, "a connection that "+state+" does not answer (rule 2): Touch and Close",
			[]bool{false, false}, []bool{r.Touch(id), r.Close(id)})
	}
	r.RunUntil(time.Minute)
	r.Want("of two connections, 1 is closed at once (rule 2)", "drop 2 at 10s")
}

func TestAnIDMayBeUsedAgain(t *testing.T) {
	r := newRig(t, interleave.NewLock(t))
	r.Open(1)
	r.RunUntil(5 * s)
	r.Open(1)
	check.Equal(t, "no more timers than connections (rule 4): timers after opening one id twice", 1, r.Len())
	finish := r.start(15 * s)
	r.Close(1)
	r.Open(1)
	finish()
	check.Equal(t, "the new connection has one timer (rules 3 and 4): timers after the old one's has run", 1, r.Len())
	r.RunUntil(time.Minute)
	r.Want("1 opens at 0s and 5s; at 15s, with its timer started, it closes and opens again (rule 3)", "drop 1 at 25s")
}

func TestTouchIsCheapAndNothingLeaks(t *testing.T) {
	r := newRig(t, interleave.NewLock(t))
	r.Open(1)
	r.Open(2)
	before := r.Scheduled
	allocations := testing.AllocsPerRun(100, func() {
		r.Clock.Advance(time.Millisecond)
		r.Touch(1)
	})
	check.Equal(t, "Touch schedules no timer (rule 4): new timers", 0, r.Scheduled-before)
	check.Equal(t, "Touch allocates nothing (rule 4): allocations in each", 0, allocations)
	r.RunUntil(idle)
	check.Equal(t, "a connection that was touched is still open at 10s (rule 1): Close", true, r.Close(1))
	check.Equal(t, "no more timers than connections (rule 4): timers when none is open", 0, r.Len())
}

//timerlab:core
func TestATouchMayComeAfterItsTimerHasStarted(t *testing.T) {
	r := newRig(t, interleave.NewLock(t))
	r.Open(1)
	finish := r.start(idle)
	inTime := r.Touch(1) // it may count as before the drop, or after it
	finish()
	r.RunUntil(time.Minute)
	r.Want(fmt.Sprintf("Touch reports %v between the start of the timer and its callback (rule 5)", inTime),
		map[bool]string{true: "drop 1 at 20s", false: "drop 1 at 10s"}[inTime])
}

func TestCallsMayComeInTheMiddleOfOthers(t *testing.T) {
	// overtake makes a call in the middle of the callback for connection 1.
	overtake := func(name string, call func(*reaper.Reaper, int) bool, ifTrue ...string) {
		interleave.Each(t, func(lock *interleave.Lock) {
			r := newRig(t, lock)
			r.Open(1)
			check.Equal(t, "an open connection has a timer (rule 1): timers", 1, r.Len())
			wasOpen := false
			lock.During("the timer's callback", r.start(idle), func() { wasOpen = call(r.Reaper, 1) })
			r.RunUntil(time.Minute)
			if wasOpen {
				r.Want(name+" reported true in the middle of the timer's callback (rule 5)", ifTrue...)
			} else {
				r.Want(name+" reported false in the middle of the timer's callback (rule 5)", "drop 1 at 10s")
			}
		})
	}
	overtake("Touch", (*reaper.Reaper).Touch, "drop 1 at 20s")
	overtake("Close", (*reaper.Reaper).Close)

	reopen := func(name string, call func(*rig)) {
		interleave.Each(t, func(lock *interleave.Lock) {
			r := newRig(t, lock)
			r.Open(1)
			lock.During(name, func() { call(r) }, func() { r.Open(1) })
			r.Close(1)
			check.Equal(t, "1 opens again in the middle of "+name+", and then closes (rules 4 and 5): timers", 0, r.Len())
		})
	}
	reopen("Open", func(r *rig) { r.Open(1) })
	reopen("Touch", func(r *rig) { r.Touch(1) })
	reopen("Close", func(r *rig) { r.Close(1) })
}

func TestDropMayCallTheReaper(t *testing.T) {
	r := newRig(t, interleave.NewLock(t))
	r.onDrop = func(id int) {
		r.onDrop = func(int) {}
		r.Note("Close = %v", r.Close(id))
		r.Open(id)
	}
	r.Open(1)
	r.RunUntil(time.Minute)
	r.Want("the first drop closes its connection, which is forgotten already, and opens it again (rules 1 and 6)",
		"drop 1 at 10s", "Close = false at 10s", "drop 1 at 20s")
}

func TestALateDriverMovesNoDeadline(t *testing.T) {
	r := newRig(t, interleave.NewLock(t))
	for id := range 4 {
		r.Open(id)
	}
	for id, at := range []time.Duration{1 * s, 2 * s, 3 * s, 8 * s} {
		r.RunUntil(at)
		r.Touch(id)
	}
	var dropped []int
	r.onDrop = func(id int) { dropped = append(dropped, id) }
	r.StallUntil(14 * s)
	r.RunUntil(14 * s)
	const rule = "idle is 10s; 0, 1, 2 and 3 are touched at 1s, 2s, 3s and 8s; the driver sleeps from then until 14s (rule 7)"
	check.Equal(t, rule+": those dropped when it returns", []int{0, 1, 2}, slices.Sorted(slices.Values(dropped)))
	r.Diary = diary.New(t, r.Elapsed) // the rules leave the order of those three open
	r.RunUntil(time.Minute)
	r.Want(rule, "drop 3 at 18s")
}

func TestASlowDropMovesNoDeadline(t *testing.T) {
	r := newRig(t, interleave.NewLock(t))
	r.onDrop = func(int) { r.Clock.Advance(s) }
	r.Open(1)
	r.RunUntil(2 * s)
	r.Open(2)
	r.RunUntil(time.Minute)
	r.Want("idle is 10s; 1 opens at once and 2 at 2s; a drop takes 1s (rule 7)", "drop 1 at 10s", "drop 2 at 12s")
}

func TestThereMayBeAnyNumberOfConnections(t *testing.T) {
	const apart = 7 // other descriptors lie between the connections'
	m := simulated.New()
	var dropped crowd.Roll
	r := reaper.New(m, interleave.NewLock(t), idle, func(id int) { dropped.Add(id / apart) })
	for i := range crowd.Size {
		r.Open(i * apart)
	}
	m.RunUntil(s)
	for i := 1; i < crowd.Size; i += 2 {
		r.Touch(i * apart)
	}
	m.RunUntil(idle)
	slices.Sort(dropped)
	dropped.Want(t, "many connections open at once, and every other one is touched at 1s (rules 1 and 8): those dropped by 10s", crowd.Even())
}

func TestReapersMayShareAScheduler(t *testing.T) {
	r := newRig(t, interleave.NewLock(t))
	other := reaper.New(r.Manager, interleave.NewLock(t), 2*idle, func(id int) { r.Note("the other drops %d", id) })
	other.Open(1)
	r.Open(1)
	r.RunUntil(time.Minute)
	r.Want("idle is 10s for one reaper and 20s for another, and each opens a connection 1 (rule 8)",
		"drop 1 at 10s", "the other drops 1 at 20s")
}

func TestItAgreesWithAMapOfDeadlines(t *testing.T) {
	model.CheckSideBySide(t, 400, "rule 8", func(run *model.Run) {
		unit := model.Between(run, 1, model.Year)
		idle := model.OneOf(run, unit, 2*unit, 3*unit, 3*unit+1, math.MaxInt64)
		r := newRigWith(t, interleave.NewLock(t), idle)
		run.Did("idle is %v", idle)
		heard := map[int]time.Duration{} // when, for each open connection
		call := func(id int) {
			_, open := heard[id]
			name := model.OneOf(run, "Open", "Open", "Touch", "Touch", "Close")
			run.Did("%s(%d) at %v", name, id, r.Elapsed())
			switch name {
			case "Open":
				r.Open(id)
				heard[id] = r.Elapsed()
			case "Touch":
				check.Equal(t, "rule 2: Touch", open, r.Touch(id))
				if open {
					heard[id] = r.Elapsed()
				}
			case "Close":
				check.Equal(t, "rule 2: Close", open, r.Close(id))
				delete(heard, id)
			}
		}
		r.onDrop = func(id int) {
			run.Did("drop %d at %v", id, r.Elapsed())
			at, open := heard[id]
			check.Equal(t, "rules 1 to 3: it is open, and has been silent for exactly idle", true, open && r.Elapsed()-at == idle)
			delete(heard, id)
			run.Sometimes(func() { call(id) })
		}
		for range run.Steps {
			call(model.OneOf(run, 0, 1, 1000))
			r.RunUntil(r.Elapsed() + run.Times(0, 2, unit))
			for _, id := range slices.Sorted(maps.Keys(heard)) {
				check.Equal(t, fmt.Sprintf("rule 1: at %v, %d has been silent for idle, and is not dropped", r.Elapsed(), id), false, r.Elapsed()-heard[id] >= idle)
			}
			check.Equal(t, "rule 4: timers beyond the number of connections", 0, max(r.Len()-len(heard), 0))
		}
	})
}

//timerlab:core
//timerlab:race
func TestAnyTwoCallsMayOverlap(t *testing.T) {
	interleave.Pairs(t, func(lock sync.Locker) interleave.Scene {
		r := newRig(t, lock)
		var drops []string
		r.onDrop = func(id int) { drops = append(drops, fmt.Sprint(id, " at ", r.Elapsed())) }
		r.Open(1)
		check.Equal(t, "an open connection has a timer (rule 1): timers", 1, r.Len())
		finish := sync.OnceFunc(r.start(idle))
		var reported [4]bool
		return interleave.Scene{
			Calls: map[string]func(){
				"the timer's callback": finish,
				"Open 1":               func() { r.Open(1) },
				"Open 2":               func() { r.Open(2) },
				"Touch":                func() { reported[0] = r.Touch(1) },
				"Touch again":          func() { reported[1] = r.Touch(1) },
				"Close":                func() { reported[2] = r.Close(1) },
				"Close again":          func() { reported[3] = r.Close(1) },
			},
			Outcome: func() string {
				finish()
				r.RunUntil(time.Minute)
				slices.Sort(drops)
				return fmt.Sprintf("Touch and Close report %v, and the drops are %q", reported, drops)
			},
		}
	})
}
