package play

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/timerlab/.kit/trace"
)

// A state is one look at the queue.
type state struct {
	boxes []trace.Box
	next  time.Duration
	set   bool
}

func (p *Player) look() state {
	s := state{boxes: p.queue.Boxes()}
	if p.queue.Loop != nil {
		s.boxes = slices.Insert(s.boxes, 0, p.pendingBox())
	}
	s.next, s.set = p.queue.Next()
	return s
}

// holders returns the names of the boxes that t is in.
func (s state) holders(t *timer) []string {
	var names []string
	for _, box := range s.boxes {
		if box.Holds(t.Label) {
			names = append(names, box.Name)
		}
	}
	return names
}

// changedSince returns the names of the queue's containers that no longer look as they did.
func (s state) changedSince(before state) []string {
	var names []string
	for i, box := range s.boxes {
		if box.Shape != trace.ValueShape && box.Name != pendingName && !box.Same(before.boxes[i]) {
			names = append(names, box.Name)
		}
	}
	return names
}

// due returns t's deadline, if it is waiting for one.
func (s state) due(t *timer) (time.Duration, bool) {
	for _, box := range s.boxes {
		for _, item := range box.Items {
			if item.Label == t.Label && item.Timed && box.Shape != trace.BatchShape {
				return item.Due, true
			}
		}
	}
	return 0, false
}

func (s state) batch() []trace.Item {
	var items []trace.Item
	for _, box := range s.boxes {
		if box.Shape == trace.BatchShape {
			items = append(items, box.Items...)
		}
	}
	return items
}

// describe records what a call of this kind has done to t, as the event "as subject".
func (p *Player) describe(kind trace.Kind, t *timer, as trace.Kind, subject string) {
	before, now := p.last, p.look()
	was, is := before.holders(t), now.holders(t)
	joined, left := without(is, was), without(was, is)
	oldDue, _ := before.due(t)
	due, waits := now.due(t)
	changed := now.changedSince(before)
	moved := len(joined)+len(left) > 0
	fault := false
	if kind == trace.Add {
		t.onItsWay = false
	}

	switch {
	case kind == trace.Add && waits:
		p.say("%s waits in %s", t.Label, list(is))
		fault = due != t.due
		if fault {
			p.say("its deadline is %s, and not %s", trace.Time(due), trace.Time(t.due))
		}
	case kind == trace.Add && t.cancel != nil:
		p.say("%s has been cancelled, so it is dropped", t.Label)
	case kind == trace.Add: // audit has the words for a lost timer
	case kind != trace.Cancel && waits && (due != oldDue || len(changed) > 0):
		t.due, t.since = due, p.now
		if t.Every == 0 {
			t.revived = t.runs
		}
		p.say("%s is now due at %s", t.Label, trace.Time(due))
		if untouched := without(is, changed); len(untouched) > 0 {
			p.say("it keeps its place in %s", list(untouched))
		} else if len(left) > 0 && len(joined) > 0 {
			p.say("it moves from %s to %s", list(left), list(joined))
		}
	case len(left) > 0:
		p.say("%s leaves %s", t.Label, list(left))
	case len(joined) > 0 && len(was) > 0:
		p.say("%s is in %s, so it is noted in %s", t.Label, list(was), list(joined))
	case len(joined) > 0:
		p.say("%s is nowhere to be found, so it is noted in %s", t.Label, list(joined))
	case len(is) > 0:
		p.say("%s stays in %s, %s", t.Label, list(is), otherChanges(changed))
	default:
		p.say("%s is not found, %s", t.Label, otherChanges(changed))
	}

	switch {
	case now.set && (!before.set || now.next != before.next):
		p.say("%s moves to %s", p.queue.Alarm, trace.Time(now.next))
	case now.set && waits && kind == trace.Add && p.batch == nil:
		p.say("%s stays at %s", p.queue.Alarm, trace.Time(now.next))
	}
	// A cancel that comes too late counts for nothing: a reset may still revive a running one-shot.
	first := kind == trace.Cancel && t.cancel == nil && (t.live() || moved)
	if first {
		t.cancel = &trace.Moment{} // so that audit counts it
		t.unnoticed = !moved
	}
	m := p.record(as, subject, p.audit(now) || fault)
	if first {
		t.cancel = m
	}
}

// otherChanges ends the caption of a call that has left its own timer alone.
func otherChanges(changed []string) string {
	if len(changed) == 0 {
		return "and no container changes"
	}
	return "but there is a change in " + list(changed)
}

// list joins names, as in "slab, free and heap".
func list(names []string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// audit says what is wrong with the queue as it stands. In the middle of a batch
// or of an add it says nothing, because the queue has not finished.
func (p *Player) audit(now state) (fault bool) {
	if p.batch != nil || p.paused {
		return false
	}
	var first *timer
	var firstDue time.Duration
	for _, t := range p.timers {
		due, waits := now.due(t)
		if waits && t.live() && !t.onItsWay && (first == nil || due < firstDue) {
			first, firstDue = t, due
		}
		switch {
		case t.reported || t.onItsWay || waits == t.live():
			continue
		case waits && t.cancel != nil:
			p.say("%s is waiting, although it was cancelled", t.Label)
			t.blameCancel()
		case waits && t.dropped:
			p.say("%s is waiting, although its object is gone", t.Label)
		case waits:
			p.say("%s is waiting, although its turn is over", t.Label)
		case t.dropped: // it may go whenever it likes
			continue
		default:
			p.say("%s is not waiting anywhere: it is lost", t.Label)
		}
		t.reported = true
		fault = true
	}
	if first != nil && !now.set {
		p.say("%s is due at %s, but %s is off", first.Label, trace.Time(firstDue), p.queue.Alarm)
		return true
	}
	if first != nil && now.next > max(firstDue, p.now) {
		p.say("%s is due at %s, before %s", first.Label, trace.Time(firstDue), p.queue.Alarm)
		return true
	}
	return fault
}

// blameCancel marks the cancel that t has outlived, if it had no effect at all.
func (t *timer) blameCancel() {
	if t.unnoticed && !t.cancel.Fault {
		t.cancel.Fault = true
		t.cancel.Caption += ": the cancel is lost"
	}
}

func (p *Player) record(kind trace.Kind, subject string, fault bool) *trace.Moment {
	return p.recordState(p.look(), kind, subject, fault)
}

// recordState adds a moment, whose caption is all that has been said since the
// last, and stops the run if it has grown too big.
func (p *Player) recordState(s state, kind trace.Kind, subject string, fault bool) *trace.Moment {
	m := &trace.Moment{At: p.now, Kind: kind, Subject: subject, Caption: strings.Join(p.said, "; "), Fault: fault, Boxes: s.boxes}
	p.said = nil
	p.last = s
	if p.stopped {
		return m
	}
	if p.batch != nil {
		m.Boxes = p.batch.mark(s.boxes)
		p.notePutBack(s)
	}
	if p.onWorker {
		m.By = "worker"
	} else if p.queue.Shared {
		m.By = "loop"
	}
	p.run.Moments = append(p.run.Moments, m)

	why := ""
	if len(p.run.Moments) == maxMoments {
		why = fmt.Sprintf("a run may have at most %d events", maxMoments)
	} else if slices.ContainsFunc(s.boxes, func(b trace.Box) bool { return len(b.Items) > maxItems }) {
		why = fmt.Sprintf("a container may hold at most %d timers", maxItems)
	}
	if why != "" {
		p.stopped = true
		p.run.Moments = append(p.run.Moments, &trace.Moment{At: p.now, Kind: trace.Stop, Caption: "the run is cut short: " + why, Boxes: m.Boxes})
	}
	return m
}
