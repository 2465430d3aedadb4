package timer_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// The model is a slice, in the order in which its dates must run. Callbacks
// cancel, add and set the clock too.
//
// Guarantee 13.
func TestACalendarAgreesWithASortedSlice(t *testing.T) {
	type entry struct {
		id   timer.ID
		when time.Time
	}
	for seed := range uint64(20) {
		eachCalendar(t, stepped, func(t *testing.T, c *calendarRig) {
			rng := rand.New(rand.NewPCG(seed, 13))
			near := func() time.Time { return c.date().Add(time.Duration(rng.IntN(80)-20) * 100 * ms) }
			var model []entry
			var issued []timer.ID
			ran := 0

			var act func(inCallback bool)
			act = func(inCallback bool) {
				switch choice := rng.IntN(10); {
				case choice < 6:
					e := entry{when: near()}
					if inCallback {
						e.when = e.when.Add(2 * time.Minute) // Beyond this pass, so the order is by date alone.
					}
					e.id = c.cal.RunAt(e.when, func() {
						if e != model[0] || c.date().Before(e.when) {
							t.Fatalf("seed %d: %v ran at %v, and the first is %v", seed, e, c.date(), model[0])
						}
						model, ran = model[1:], ran+1
						act(true)
					})
					model, issued = append(model, e), append(issued, e.id)
					slices.SortStableFunc(model, func(a, b entry) int { return a.when.Compare(b.when) })
				case choice < 9 && len(issued) > 0:
					id, before := issued[len(issued)-1-rng.IntN(min(len(issued), 30))], len(model)
					model = slices.DeleteFunc(model, func(e entry) bool { return e.id == id })
					check.Equal(t, "Cancel", len(model) < before, c.cal.Cancel(id))
				default:
					c.set(near().Add(-2 * time.Second))
				}
			}
			for range 300 {
				for range rng.IntN(8) {
					act(false)
				}
				c.clock.AdvanceAndRun(time.Duration(rng.IntN(1500))*ms, c.Scheduler.(*timer.Manager))
				if len(model) > 0 && !c.setAt.After(c.Now().Add(-time.Second)) && !model[0].when.After(c.date()) {
					t.Fatalf("seed %d: %v has not run at %v", seed, model[0], c.date())
				}
				check.Equal(t, "the Scheduler's timers", min(len(model), 1), c.Len())
			}
			check.Equal(t, "hundreds ran", true, ran > 200)
		})
	}
}

// Guarantee 13.
func TestADateIsCancelledOrRunsNeverBoth(t *testing.T) {
	each(t, realTime, func(t *testing.T, r *rig) {
		r.background()
		var step atomic.Int64
		date := func() time.Time { return time.Now().Round(0).Add(time.Duration(step.Load())) }
		cal := timer.NewCalendar(r.Scheduler, date)

		var ends [4][1000]atomic.Int32
		var workers, ended sync.WaitGroup
		for w := range ends {
			ended.Add(len(ends[w]))
			workers.Go(func() {
				rng := rand.New(rand.NewPCG(uint64(w), 13))
				var previous timer.ID
				for i := range ends[w] {
					step.Store(rng.Int64N(int64(ms)))
					id := cal.RunAt(date().Add(time.Duration(rng.Int64N(int64(ms)))-ms), func() {
						ends[w][i].Add(1)
						ended.Done()
					})
					if rng.IntN(2) == 0 && cal.Cancel(previous) {
						ends[w][i-1].Add(1)
						ended.Done()
					}
					previous = id
				}
			})
		}
		workers.Wait()
		done := make(chan struct{})
		go func() { ended.Wait(); close(done) }()
		check.Receive(t, "every date to run or be cancelled", done)
		r.await(ms)
		for w := range ends {
			for i := range ends[w] {
				check.Equal(t, "runs and cancels of one date", 1, ends[w][i].Load())
			}
		}
		check.Equal(t, "the Scheduler's timers", 0, r.Len())
	})
}

// The last Cancel comes after the driver has claimed the check and before the
// check runs, and so does a new date.
//
// Guarantee 13.
func TestACheckThatWasAlreadyClaimedHarmsNothing(t *testing.T) {
	eachCalendar(t, stepped, func(t *testing.T, c *calendarRig) {
		for _, refill := range []bool{false, true} {
			id := c.at(0, "cancelled")
			claimed := c.Scheduler.(*timer.Manager).AppendExpired(nil)
			check.Equal(t, "Cancel", true, c.cal.Cancel(id))
			if refill {
				c.at(ms, "new")
			}
			claimed[0]()
			check.Equal(t, "the Scheduler has a timer", refill, c.Len() == 1)
		}
		c.runFor(ms)
		c.ran("new")
	})
}

// On a worker there is no driver to finish the Calendar's pass.
//
// Guarantees 9 and 13.
func TestACalendarOutlivesAPanicOnAWorker(t *testing.T) {
	eachCalendar(t, stepped, func(t *testing.T, c *calendarRig) {
		c.cal.RunAt(noon, boom)
		check.Panics(t, "boom", c.Scheduler.(*timer.Manager).AppendExpired(nil)[0])
		c.at(ms, "later")
		c.runFor(ms)
		c.ran("later")
	})
}
