package heartbeat_test

import (
	"runtime"
	"sync"
	"testing"
	"time"
	"weak"

	heartbeat "example.com/timerlab/exercises/practice/09c-heartbeat"
	"example.com/timerlab/exercises/practice/internal/diary"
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
	tickled         func()
}

func newRig(t *testing.T) *rig {
	r := &rig{clock: clock.NewManual(), client: &peer{"client"}, backend: &peer{"backend"}, tickled: func() {}}
	r.Diary = diary.New(t, r.clock.Elapsed)
	r.manager = manager.New(r.clock, func() { r.tickled() })
	return r
}

func (r *rig) start() *manager.Timer {
	return heartbeat.Between(r.manager, time.Second, r.client, r.backend, func(a, b *peer) { r.Note("%s to %s", a.name, b.name) })
}

// due collects the garbage, lets one period pass, and returns what is due.
func (r *rig) due() []func() {
	runtime.GC()
	r.clock.Advance(time.Second)
	return r.manager.ListExpiredCallbacks()
}

func (r *rig) run(callbacks []func()) {
	for _, callback := range callbacks {
		r.Try(callback)
	}
}

func (r *rig) period() { r.run(r.due()) }

func TestItBeatsUntilCancelled(t *testing.T) {
	r := newRig(t)
	timer := r.start()
	r.period()
	r.period()
	r.Want("it beats every period while both live (rule 1)", "client to backend at 1s", "client to backend at 2s")
	timer.Cancel()
	r.period()
	r.Want("Cancel stops it (rule 5)")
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

func TestTheDriverMayComeFirst(t *testing.T) {
	r := newRig(t)
	// AddTimer tickles before it returns. With one processor, yielding there lets
	// the driver run until it is done, or waits for a lock of the answer's.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var driver sync.WaitGroup
	r.tickled = func() {
		callbacks := r.due()
		driver.Go(func() { r.run(callbacks) })
		for range 100 {
			runtime.Gosched()
		}
	}
	heartbeat.Between(r.manager, time.Second, &peer{"client"}, &peer{"backend"}, func(_, _ *peer) {})
	driver.Wait()
	r.period()
	r.Want("the objects die, and the timer comes due, before Between returns (rule 4)")
	check.Equal(t, "a timer that ran before Between returned leaves a period later (rules 3 and 4): HasTimer",
		false, r.manager.HasTimer())
}
