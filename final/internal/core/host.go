package core

import (
	"runtime"
	"sync"
	"time"
	"weak"

	"example.com/timerlab/final/internal/funcname"
)

// Host is how a Timer, an IdleSet, a Calendar or a condition timer reaches the
// Scheduler that runs it. They know it only through an interface, and perhaps
// through someone's wrapper, but each of its IDs leads here.
//
// The zero Host is for an implementation of that interface that has no Scheduler
// in it. Its methods do without, as they do for a callback from AppendExpired.
type Host struct{ s *Scheduler }

// schedulers maps each ID.queue to a weak.Pointer[Scheduler].
var schedulers sync.Map

func register(s *Scheduler) {
	number := s.queue.number()
	schedulers.Store(number, weak.Make(s))
	runtime.AddCleanup(s, func(number uint32) { schedulers.Delete(number) }, number)
}

// closedHost issued the zero ID.
var closedHost = Host{new(Scheduler)}

// HostOf returns the Host that issued id.
func HostOf(id ID) Host {
	if id == (ID{}) {
		return closedHost
	}
	stored, _ := schedulers.Load(id.queue)
	ref, _ := stored.(weak.Pointer[Scheduler])
	return Host{ref.Value()}
}

// Closed reports whether the Scheduler is known to be closed.
func (h Host) Closed() bool { return h.s != nil && h.s.Closed() }

// Attach has Stats give a timer this name. When the timer ends, however that
// comes about, onEnd is called with no lock held, unless it is nil. Attach
// reports false, and drops onEnd, unless id is the Scheduler's live timer.
func (h Host) Attach(id ID, name funcname.Code, onEnd func() bool) bool {
	if h.s == nil {
		return false
	}
	h.s.mu.Lock()
	defer h.s.mu.Unlock()
	if h.s.current.id == id {
		h.s.current.name = name
	}
	return h.s.queue.attach(id, name, onEnd)
}

// Relax gives a one-shot that was set for an instant the slack of the delay d.
func (h Host) Relax(id ID, d time.Duration) {
	if h.s == nil || !h.s.config.Slack {
		return
	}
	h.s.mu.Lock()
	defer h.s.mu.Unlock()
	h.s.queue.relax(id, d)
}

// The methods below are for a callback, and are about that callback.

// ifCalling calls fn with mu held if the driver is in a callback, and reports whether it is.
func (h Host) ifCalling(fn func(*Scheduler)) bool {
	if h.s == nil {
		return false
	}
	h.s.mu.Lock()
	defer h.s.mu.Unlock()
	if h.s.calling {
		fn(h.s)
	}
	return h.s.calling
}

// Name has Stats give the callback this name.
func (h Host) Name(name funcname.Code) {
	h.ifCalling(func(s *Scheduler) { s.current.name = name })
}

// DueSince has Stats count the callback's wait from t, and not from its timer's deadline.
func (h Host) DueSince(t Time) {
	h.ifCalling(func(s *Scheduler) { s.dueSince = t })
}

// PassAge returns how long ago the pass began. A Loop has served the I/O from
// before then, and no later I/O.
func (h Host) PassAge() time.Duration {
	var began Time
	if !h.ifCalling(func(s *Scheduler) { began = s.queue.passTime() }) {
		return 0
	}
	return max(h.s.Now().Sub(began), 0)
}

// Excuse is for a one-shot that finds that its real deadline is later. This run
// is not counted. If Excuse reports true, and the callback then moves its timer
// to a time that the pass covers, it runs again in this pass, in its proper order.
func (h Host) Excuse() bool {
	return h.ifCalling(func(s *Scheduler) { s.queue.excuse(&s.current) })
}

// Spread calls batch, and if work is left, even after a panic, has the driver call
// the whole callback again as the chore c. So the driver can see to other things
// in between, and the rest goes through whatever wraps the callback. With no
// driver to do that, Spread calls batch until the work is done.
func (h Host) Spread(c *Chore, batch func(), isDone func() bool) {
	defer func() {
		if !isDone() {
			h.ifCalling(func(s *Scheduler) { s.addChore(c) })
		}
	}()
	batch()
	for !isDone() && !h.Closed() && !h.ifCalling(func(*Scheduler) {}) {
		batch()
	}
}
