package playtest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/timerlab/.kit/trace"
)

// Evidence is what one moment's caption is held to.
type evidence struct {
	*trace.Moment
	look
	log          *log
	label        string // the timer that the moment is about, if any
	before       []trace.Box
	lookBefore   look
	past, future []call
	run          []*evidence // all the run's moments
	index        int         // of this one
}

// checkCaptions checks each part of each caption. A part of the player's own that
// makes no known claim is an error, so that new words cannot escape the check.
func (l *log) checkCaptions(run *trace.Run) error {
	all := l.gather(run)
	for _, e := range all {
		if e.Kind == trace.Stop || e.Caption == "" {
			continue
		}
		for part := range strings.SplitSeq(strings.Replace(e.Caption, ": the cancel is lost", "; the cancel is lost", 1), "; ") {
			known, holds := e.judge(part)
			if known && !holds {
				return fmt.Errorf("at %q, it is not true that %s", e.Moment, part)
			}
			if !known && !slices.ContainsFunc(l.player.Told(), func(told string) bool { return strings.Contains(told, part) }) {
				return fmt.Errorf("at %q, there is no check for %q", e.Moment, part)
			}
		}
	}
	return nil
}

func (l *log) gather(run *trace.Run) []*evidence {
	all := make([]*evidence, len(run.Moments))
	previous := l.takeLook(&run.Start)
	before := run.Start
	for i, m := range run.Moments {
		now := l.takeLook(&m.Boxes)
		label := m.Subject
		if m.Kind == trace.Functor {
			_, label, _ = strings.Cut(label, " ")
		}
		all[i] = &evidence{
			Moment: m, look: now, log: l, label: label, before: before, lookBefore: previous,
			past: l.calls[:now.calls], future: l.calls[now.calls:], run: all, index: i,
		}
		before = m.Boxes
		previous = now
	}
	return all
}

func has(calls []call, kind trace.Kind, label string) bool {
	return slices.ContainsFunc(calls, func(c call) bool { return c.kind == kind && c.label == label })
}

// deadline returns a timer's deadline, if it is waiting for one.
func deadline(boxes []trace.Box, label string) (time.Duration, bool) {
	for _, box := range boxes {
		i := slices.IndexFunc(box.Items, func(item trace.Item) bool { return item.Label == label && item.Timed })
		if i >= 0 && box.Shape != trace.BatchShape {
			return box.Items[i].Due, true
		}
	}
	return 0, false
}

func waits(boxes []trace.Box, label string) bool {
	_, ok := deadline(boxes, label)
	return ok
}

func dueAt(boxes []trace.Box, label, when string) bool {
	due, ok := deadline(boxes, label)
	return ok && trace.Time(due) == when
}

// names lists, as a caption would, the boxes whose positions pass a test.
func (e *evidence) names(test func(i int) bool) string {
	var names []string
	for i, box := range e.Boxes {
		if test(i) {
			names = append(names, box.Name)
		}
	}
	return strings.Replace(strings.Join(names, " and "), " and ", ", ", max(len(names)-2, 0))
}

func (e *evidence) holders(label string) string {
	return e.names(func(i int) bool { return e.Boxes[i].Holds(label) })
}

func (e *evidence) held(label string) string {
	return e.names(func(i int) bool { return e.before[i].Holds(label) })
}

func (e *evidence) left(label string) string {
	return e.names(func(i int) bool { return e.before[i].Holds(label) && !e.Boxes[i].Holds(label) })
}

func (e *evidence) joined(label string) string {
	return e.names(func(i int) bool { return !e.before[i].Holds(label) && e.Boxes[i].Holds(label) })
}

// changed lists the queue's containers that this moment has changed.
func (e *evidence) changed() string {
	return e.names(func(i int) bool {
		box := e.Boxes[i]
		return box.Shape != trace.ValueShape && box.Name != "pendingFunctors" && !box.Same(e.before[i])
	})
}

func (e *evidence) setFor(when string) bool { return e.set && trace.Time(e.next) == when }

func (e *evidence) alarmMoved() bool { return !e.lookBefore.set || e.lookBefore.next != e.next }

func (e *evidence) anyDue() bool {
	for label := range e.log.timers {
		if due, ok := deadline(e.Boxes, label); ok && due <= e.At {
			return true
		}
	}
	return false
}

// callbacks returns the callbacks of the wake that is under way, or has just ended.
func (e *evidence) callbacks() []call {
	return slices.DeleteFunc(slices.Clone(e.log.calls), func(c call) bool { return c.kind != trace.Callback || c.wake != e.wakes })
}

// wasPutBack reports whether a timer has waited since its turn in this wake.
func (e *evidence) wasPutBack(label string) bool {
	hadTurn := false
	for _, m := range e.run[:e.index] {
		hadTurn = hadTurn || m.wakes == e.wakes && m.label == label && (m.Kind == trace.Callback || m.Kind == trace.Skip)
		if hadTurn && waits(m.Boxes, label) {
			return true
		}
	}
	return false
}

// running returns the callback that has just started, if it is that timer's.
func (e *evidence) running(label string) (call, bool) {
	if len(e.past) == 0 {
		return call{}, false
	}
	c := e.past[len(e.past)-1]
	return c, c.kind == trace.Callback && c.label == label
}

// sleptPast reports whether the thread slept while a callback was due.
func (e *evidence) sleptPast(callback call) bool {
	since := callback.due
	for _, c := range e.past {
		if c.label == callback.label && (c.kind == trace.Add || c.kind == move && c.wake < callback.wake) {
			since = max(since, c.at)
		}
	}
	return slices.ContainsFunc(e.log.stretches, func(s stretch) bool {
		stalled := func(m *evidence) bool { return m.Kind == trace.Stall && m.At == s.to }
		return s.to > since && s.to <= e.At && !slices.ContainsFunc(e.run, stalled)
	})
}
