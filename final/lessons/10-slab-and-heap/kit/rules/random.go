package rules

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/guard"
)

func (s suite[ID, T]) random() {
	s.rule("random calls agree with a naive model", func(r *rig[ID, T]) {
		// The scripts grow, so that a mistake shows in as short a one as it can.
		for seed := range 40 {
			m := model[ID, T]{rig: s.newRig(r.t), rng: rand.New(rand.NewPCG(10, uint64(seed)))}
			for range 5 * seed {
				if m.rng.IntN(4) == 0 {
					m.sleepAndPass()
				} else {
					m.call()
				}
			}
		}
	})
}

// A model makes random calls on a subject, in callbacks too. It knows what each
// must do from a plain list of every timer that there has been.
type model[ID comparable, T Instant[T]] struct {
	*rig[ID, T]
	rng     *rand.Rand
	timers  []*modelTimer[ID]
	lastSeq int
	history guard.History

	passTime time.Duration // of the pass under way
	passSeq  int           // lastSeq when it began
}

type state int

const (
	pending state = iota
	running
	spent
)

type modelTimer[ID comparable] struct {
	name              string
	id                ID
	state             state
	when, delay       time.Duration
	seq               int
	hasDelay, repeats bool
}

// Delay returns a random delay of up to an hour. Short ones are as likely as long
// ones, and so are round numbers, which make ties and fall on the edges of buckets.
func Delay(rng *rand.Rand) time.Duration {
	units := []time.Duration{time.Microsecond, 250 * time.Microsecond, ms, 7 * ms, 64 * ms, time.Second, 4096 * ms, 15 * time.Minute}
	return time.Duration(rng.IntN(5)) * units[rng.IntN(len(units))]
}

func (m *model[ID, T]) failf(format string, args ...any) {
	m.t.Fatalf("%s\n%v", fmt.Sprintf(format, args...), m.history)
}

func (m *model[ID, T]) schedule(t *modelTimer[ID], when time.Duration) {
	m.lastSeq++
	t.state = pending
	t.when = when
	t.seq = m.lastSeq
}

// call makes one random call.
func (m *model[ID, T]) call() {
	if len(m.timers) == 0 || m.rng.IntN(5) < 2 {
		m.add()
	} else {
		const recent = 12 // Most older timers are spent.
		m.change(m.timers[len(m.timers)-1-m.rng.IntN(min(len(m.timers), recent))])
	}
	if got, want := m.Len(), len(m.inOrder()); got != want {
		m.failf("Len is %d, want %d", got, want)
	}
}

func (m *model[ID, T]) add() {
	t := &modelTimer[ID]{name: fmt.Sprint("T", len(m.timers)), delay: Delay(m.rng)}
	now := m.elapsed()
	m.timers = append(m.timers, t)
	callback := func() { m.run(t) }
	switch kind := m.rng.IntN(8); {
	case kind == 0 && t.delay > 0:
		m.history.Addf("%v: %s = RunEvery(%v)", now, t.name, t.delay)
		t.id = m.RunEvery(t.delay, callback)
		t.hasDelay = true
		t.repeats = true
	case kind < 5:
		m.history.Addf("%v: %s = RunAfter(%v)", now, t.name, t.delay)
		t.id = m.RunAfter(t.delay, callback)
		t.hasDelay = true
	default:
		t.delay -= ms
		m.history.Addf("%v: %s = RunAt(%v)", now, t.name, now+t.delay)
		t.id = m.RunAt(m.at(now+t.delay), callback)
	}
	m.schedule(t, now+t.delay)
}

func (m *model[ID, T]) change(t *modelTimer[ID]) {
	var got, want bool
	now := m.elapsed()
	d := Delay(m.rng)
	switch kind := m.rng.IntN(4); {
	case kind == 0:
		m.history.Addf("%v: Cancel(%s)", now, t.name)
		got, want = m.Cancel(t.id), t.state == pending
		if want {
			t.state = spent
		}
	case kind == 1 && !m.Clockless:
		m.history.Addf("%v: Refresh(%s)", now, t.name)
		got, want = m.Refresh(t.id), t.state == pending && t.hasDelay
		if want {
			m.schedule(t, now+t.delay)
		}
	case kind == 2 && !m.Clockless && d > 0:
		m.history.Addf("%v: Reset(%s, %v)", now, t.name, d)
		got, want = m.Reset(t.id, d), t.state != spent
		if want {
			t.delay, t.hasDelay = d, true
			m.schedule(t, now+d)
		}
	default:
		when := now + d - ms
		m.history.Addf("%v: ResetAt(%s, %v)", now, t.name, when)
		got, want = m.ResetAt(t.id, m.at(when)), t.state != spent
		if want {
			m.schedule(t, when)
		}
	}
	if got != want {
		m.failf("the last call reported %t, want %t", got, want)
	}
}

// inOrder returns the pending timers, in the order in which they must run.
func (m *model[ID, T]) inOrder() []*modelTimer[ID] {
	timers := slices.DeleteFunc(slices.Clone(m.timers), func(t *modelTimer[ID]) bool { return t.state != pending })
	slices.SortFunc(timers, func(a, b *modelTimer[ID]) int { return cmp.Or(cmp.Compare(a.when, b.when), a.seq-b.seq) })
	return timers
}

// nextInPass returns the timer that the pass must run next, or nil.
func (m *model[ID, T]) nextInPass() *modelTimer[ID] {
	for _, t := range m.inOrder() {
		if t.when <= m.passTime && t.seq <= m.passSeq {
			return t
		}
	}
	return nil
}

func (m *model[ID, T]) sleepAndPass() {
	if timers := m.inOrder(); m.Sleep != nil && len(timers) > 0 {
		if sleep, ok := m.Sleep(); !ok || sleep > max(timers[0].when-m.elapsed(), 0) {
			m.failf("Next lets the driver sleep past %v, when %s is due", timers[0].when, timers[0].name)
		}
	}
	time.Sleep(Delay(m.rng))
	m.passTime, m.passSeq = m.elapsed(), m.lastSeq
	m.history.Addf("%v: a pass begins", m.passTime)
	m.Pass()
	const mostPauses = 5
	for pauses := 0; m.Pauses && pauses < mostPauses && m.nextInPass() != nil; pauses++ {
		m.Pass()
	}
	if t := m.nextInPass(); t != nil {
		m.failf("the pass did not run %s, which is due at %v", t.name, t.when)
	}
}

// run is t's callback.
func (m *model[ID, T]) run(t *modelTimer[ID]) {
	switch want := m.nextInPass(); {
	case want == nil:
		m.failf("the pass ran %s, and should have ended", t.name)
	case want != t:
		m.failf("the pass ran %s, want %s, which is due at %v", t.name, want.name, want.when)
	}
	m.history.Addf("%v: %s runs", m.passTime, t.name)
	t.state = running
	if t.repeats {
		ticks := (m.passTime-t.when)/t.delay + 1
		m.schedule(t, t.when+ticks*t.delay)
	}
	for range m.rng.IntN(3) {
		m.call()
	}
	if t.state == running {
		t.state = spent
	}
}
