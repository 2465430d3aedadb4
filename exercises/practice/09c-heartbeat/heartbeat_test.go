package heartbeat_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"
	"weak"

	heartbeat "example.com/timerlab/exercises/practice/09c-heartbeat"
	"example.com/timerlab/exercises/practice/internal/crowd"
	"example.com/timerlab/exercises/practice/internal/diary"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step09-sylar-manager/manager"
)

// A peer holds a pointer, so the allocator never packs it in with other objects
// that would keep it alive.
type peer struct{ name string }

type rig struct {
	*diary.Diary
	manager         *manager.Manager
	clock           *clock.Manual
	client, backend *peer // the only strong pointers outside the answer
}

func newRig(t *testing.T) *rig {
	r := &rig{clock: clock.NewManual(), client: &peer{"client"}, backend: &peer{"backend"}}
	r.Diary = diary.New(t, r.clock.Elapsed)
	r.manager = manager.New(r.clock, func() {})
	return r
}

func (r *rig) start() *manager.Timer {
	return heartbeat.Between(r.manager, time.Second, r.client, r.backend, func(a, b *peer) { r.Note("%s to %s", a.name, b.name) })
}

// period collects the garbage, lets one period pass, and runs what is due.
func (r *rig) period() {
	runtime.GC()
	r.clock.Advance(time.Second)
	for _, callback := range r.manager.ListExpiredCallbacks() {
		r.Try(callback)
	}
}

func TestItBeatsUntilCancelled(t *testing.T) {
	r := newRig(t)
	timer := r.start()
	r.period()
	r.period()
	r.Want("it beats every period while both live (rule 1)", "client to backend at 1s", "client to backend at 2s")
	timer.Cancel()
	r.period()
	r.Want("Cancel stops it (rule 4)")
}

func TestItKeepsNeitherAlive(t *testing.T) {
	r := newRig(t)
	r.start()
	r.period()
	peers := []weak.Pointer[peer]{weak.Make(r.client), weak.Make(r.backend)}
	r.client, r.backend = nil, nil
	runtime.GC()
	var alive []string
	for _, p := range peers {
		if p := p.Value(); p != nil {
			alive = append(alive, p.name)
		}
	}
	check.Equal(t, "the timer keeps neither object alive (rule 2): those that survived a collection", nil, alive)
	runtime.KeepAlive(r)
}

func TestItLeavesWithTheFirstObject(t *testing.T) {
	leaves(t, "the client", func(r *rig) { r.client = nil })
}

func TestItLeavesWithTheSecondObject(t *testing.T) {
	leaves(t, "the backend", func(r *rig) { r.backend = nil })
}

func leaves(t *testing.T, who string, drop func(*rig)) {
	t.Helper()
	r := newRig(t)
	r.start()
	r.period()
	drop(r)
	r.period()
	r.Want(who+" is dropped after the first beat (rules 2 and 3)", "client to backend at 1s")
	check.Equal(t, "the timer leaves once "+who+" is gone (rule 3): HasTimer", false, r.manager.HasTimer())
}

func TestThereMayBeAnyNumberOfHeartbeats(t *testing.T) {
	r := newRig(t)
	var beats crowd.Roll
	clients := make([]*peer, crowd.Size)
	for i := range clients {
		clients[i] = &peer{"client"}
		heartbeat.Between(r.manager, time.Second, clients[i], r.backend, func(_, _ *peer) { beats.Add(i) })
	}
	for i := 1; i < len(clients); i += 2 {
		clients[i] = nil
	}
	r.period()
	beats = nil
	r.period()
	slices.Sort(beats)
	const rule = "many clients share a backend, and every other one is dropped (rules 1, 3 and 5): "
	beats.Want(t, rule+"those that beat in the second period", crowd.Even())
	check.Equal(t, rule+"the timers left", len(beats), len(r.manager.Snapshot().Timers))
	runtime.KeepAlive(clients)
	runtime.KeepAlive(r)
}

func TestItAgreesWithAListOfHeartbeats(t *testing.T) {
	type entry struct {
		timer      *manager.Timer
		a, b       int
		at, period time.Duration
		scheduled  bool
	}
	model.Check(t, 30, func(run *model.Run) {
		r, unit := newRig(t), model.Micros(run, time.Microsecond, model.Year)
		peers := map[int]*peer{} // those that live
		var all []*entry
		var got []string
		run.Mix(func() {
			i := len(all)
			e := &entry{a: 2 * i, b: 2*i + run.IntN(2), period: run.Times(1, 3, unit), scheduled: true}
			peers[e.a], peers[e.b] = &peer{fmt.Sprint(e.a)}, &peer{fmt.Sprint(e.b)}
			run.Did("at %v, a heartbeat from %d to %d, every %v", r.clock.Elapsed(), e.a, e.b, e.period)
			e.timer = heartbeat.Between(r.manager, e.period, peers[e.a], peers[e.b], func(a, b *peer) { got = append(got, a.name+" to "+b.name) })
			e.at, all = r.clock.Elapsed()+e.period, append(all, e)
		}, func() {
			if i := run.IntN(2*len(all) + 1); run.IntN(3) > 0 || i/2 == len(all) {
				run.Did("%d is dropped and collected", i)
				delete(peers, i)
				runtime.GC()
			} else {
				run.Did("the heartbeat from %d is cancelled", all[i/2].a)
				all[i/2].timer.Cancel()
				all[i/2].scheduled = false
			}
		}, func() {
			r.clock.Advance(unit)
			run.Did("the manager runs at %v", r.clock.Elapsed())
			var want []string
			for _, e := range all {
				if e.scheduled && e.at == r.clock.Elapsed() {
					e.at += e.period
					e.scheduled = peers[e.a] != nil && peers[e.b] != nil
					if e.scheduled {
						want = append(want, fmt.Sprint(e.a, " to ", e.b))
					}
				}
			}
			got = nil
			for _, callback := range r.manager.ListExpiredCallbacks() {
				callback()
			}
			check.Equal(t, "rules 1 to 4: the beats", slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got)))
			if !slices.ContainsFunc(all, func(e *entry) bool { return e.scheduled }) {
				check.Equal(t, "rules 3 and 4: HasTimer", false, r.manager.HasTimer())
			}
		})
	})
}
