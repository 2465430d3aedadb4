package timer_test

import (
	"path"
	"testing"
	"time"

	"example.com/timerlab/final/internal/work"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// stuck is a callback of every shape, which waits until the test lets it go.
type stuck struct{ entered, leave chan struct{} }

func (s *stuck) wait()         { s.entered <- struct{}{}; <-s.leave }
func (s *stuck) tick(int) bool { s.wait(); return false }

// Guarantee 16.
func TestAWatchdogLearnsWhichCallbackIsStuck(t *testing.T) {
	each(t, realTime, func(t *testing.T, r *rig) {
		s := &stuck{make(chan struct{}), make(chan struct{})}
		stats := r.runner.Stats
		r.background()
		for i, c := range []struct {
			schedule func()
			want     string
		}{
			{func() { r.RunAfter(0, s.wait) }, "wait"},
			{func() { r.RunTicks(1, s.tick) }, "tick"},
			{func() { timer.RunAfterContext(t.Context(), r, 0, s.wait) }, "wait"},
			{func() { timer.RunAfterWeak(r, 0, s, (*stuck).wait) }, "wait"},
			{func() { timer.NewTimer(r, s.wait).Reset(0) }, "wait"},
		} {
			c.schedule()
			check.Receive(t, "the callback", s.entered)
			got := stats()
			s.leave <- struct{}{}
			check.Equal(t, "Running", "timer_test.(*stuck)."+c.want, path.Base(got.Running))
			check.Equal(t, "Ran", uint64(i+1), got.Ran)
			check.Eventually(t, "nothing to be running", func() bool { return stats() == timer.Stats{Ran: got.Ran} })
		}
	})
}

// Guarantee 16.
func TestBehindCountsFromTheOldestUnfinishedDeadline(t *testing.T) {
	m, r := manual(t)
	var during timer.Stats
	cancelled, moved := m.RunAfter(10*ms, nothing), m.RunAfter(20*ms, nothing)
	m.RunAfter(time.Second, func() {
		r.clock.Advance(200 * ms)
		during = m.Stats()
	})
	m.Cancel(cancelled)
	m.Reset(moved, day)

	r.clock.Advance(time.Second)
	check.Equal(t, "on time", timer.Stats{Pending: 2}, m.Stats())
	r.clock.Advance(5 * ms)
	check.Equal(t, "with no driver", timer.Stats{Pending: 2, Behind: 5 * ms}, m.Stats())
	m.RunExpired()
	check.Equal(t, "behind, in a slow callback", 205*ms, during.Behind)
	check.Equal(t, "afterwards", timer.Stats{Pending: 1, Ran: 1}, m.Stats())
}

// Guarantee 16.
func TestDeadlineFollowsAPendingTimerAndNoOther(t *testing.T) {
	each(t, anyKind, func(t *testing.T, r *rig) {
		deadline := func(id timer.ID) timer.Timestamp {
			when, ok := r.Scheduler.(interface {
				Deadline(timer.ID) (timer.Timestamp, bool)
			}).Deadline(id)
			check.Equal(t, "Deadline's second result", !when.IsZero(), ok)
			return when
		}
		start := r.Now()
		var once timer.ID
		once = r.RunAt(start, func() { r.note(deadline(once).String())() })
		repeater := r.RunEvery(day, nothing)
		r.ResetAt(repeater, start)
		check.Equal(t, "before", []timer.Timestamp{start, start}, []timer.Timestamp{deadline(once), deadline(repeater)})
		r.pass()
		r.ran("unset")
		check.Equal(t, "after", []timer.Timestamp{{}, start.Add(day)}, []timer.Timestamp{deadline(once), deadline(repeater)})
	})
}

// Guarantee 16.
func TestATimerSetForThePastHasWaitedOnlySinceItWasSet(t *testing.T) {
	for name, set := range map[string]func(*timer.Manager, func()){
		"RunAfter": func(m *timer.Manager, fn func()) { m.RunAfter(-day, fn) },
		"RunAfter, behind a cancelled timer": func(m *timer.Manager, fn func()) {
			m.Cancel(m.RunAt(timer.Timestamp{}, nothing))
			m.RunAfter(-time.Minute, fn)
		},
		"RunAt":          func(m *timer.Manager, fn func()) { m.RunAt(m.Now().Add(-time.Minute), fn) },
		"unset":          func(m *timer.Manager, fn func()) { m.RunAt(timer.Timestamp{}, fn) },
		"Reset":          func(m *timer.Manager, fn func()) { m.Reset(m.RunAfter(day, fn), -day) },
		"ResetAt":        func(m *timer.Manager, fn func()) { m.ResetAt(m.RunAfter(day, fn), m.Now().Add(-time.Minute)) },
		"ResetFromStart": func(m *timer.Manager, fn func()) { m.ResetFromStart(m.RunAfter(day, fn), -time.Minute) },
		"Timer":          func(m *timer.Manager, fn func()) { timer.NewTimer(m, fn).Reset(-day) },
		"Calendar": func(m *timer.Manager, fn func()) {
			timer.NewCalendar(m, func() time.Time { return noon }).RunAt(noon.Add(-day), fn)
		},
	} {
		m, r := manual(t)
		m.RunAfter(2*day, nothing)
		for range 2 { // The second time, there has been a pass.
			r.clock.Advance(time.Hour)
			var got []time.Duration
			note := func() { got = append(got, m.Stats().Behind) }
			set(m, note)
			note()
			r.clock.Advance(5 * ms)
			m.RunAfter(-2*day, nothing) // An earlier deadline, but a shorter wait.
			note()
			m.RunExpired()
			note()
			check.Equal(t, name+": at once, after 5 ms, in its callback, and afterwards", []time.Duration{0, 5 * ms, 5 * ms, 0}, got)
		}
	}
}

// Work falls due every millisecond, and each piece takes two.
//
// Guarantee 16.
func TestBehindFollowsTheBacklogOfAnyKindOfWork(t *testing.T) {
	const items, timeout = 3000, 3200 * ms
	const tolerance = timeout/32 + 256*ms // an IdleSet's own lateness, and one of its batches
	for name, kind := range work.Kinds {
		m, r := manual(t)
		var late time.Duration
		add := kind(m, timeout, func(due timer.Timestamp) {
			late = m.Now().Sub(due)
			if behind := m.Stats().Behind; (behind - late).Abs() > tolerance {
				t.Fatalf("%s: Behind is %v in a callback that is %v late", name, behind, late)
			}
			r.clock.Advance(2 * ms)
		})
		for range items {
			add()
			r.clock.AdvanceAndRun(ms, m)
		}
		r.clock.AdvanceAndRun(time.Minute, m)
		check.NotEarly(t, name+": the last callback", 2*time.Second, late)
		check.Equal(t, name+": Behind at the end", 0, m.Stats().Behind)
	}
}

// Guarantee 16.
func TestATimerSetForThePastDuringALatePassDoesNotInheritItsWait(t *testing.T) {
	m, r := manual(t)
	m.RunAfter(time.Second, func() { m.RunAfter(-day, nothing) })
	m.RunAfter(2*time.Second, nothing)
	r.clock.Advance(time.Hour)
	m.RunExpired()
	check.Equal(t, "Stats", timer.Stats{Pending: 1, Ran: 2}, m.Stats())
}

// Guarantee 16.
func TestADateThatAStepMakesDueHasWaitedOnlySinceTheLastCheck(t *testing.T) {
	eachCalendar(t, stepped, func(t *testing.T, c *calendarRig) {
		var behind time.Duration
		c.cal.RunAt(noon.Add(time.Hour), func() { behind = c.Scheduler.(timer.Runner).Stats().Behind })
		c.runFor(time.Minute)
		c.set(noon.Add(day))
		c.runFor(time.Second)
		check.Equal(t, "Behind", time.Second, behind)
	})
}
