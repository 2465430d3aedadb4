package play

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/timerlab/.kit/scenario"
	"example.com/timerlab/.kit/trace"
)

// A batch is one call of Wake.
type batch struct {
	run   scenario.Command         // the line that it belongs to
	due   map[*timer]time.Duration // the deadlines as they stood at the start
	marks map[string]trace.Mark    // by label
	back  map[*timer]bool          // those seen waiting again since their turn came
	// A skip calls nothing, so it is noticed only later. Its state is the one in
	// which the callback before it ended.
	between *state
	event   *trace.Moment // the latest that the queue reported, if any
}

func (p *Player) wake(run scenario.Command) {
	b := &batch{run: run, due: map[*timer]time.Duration{}, marks: map[string]trace.Mark{}, back: map[*timer]bool{}}
	for _, t := range p.timers {
		b.due[t] = t.due
	}
	p.batch = b
	p.queue.Wake()
	p.skipUpTo(nil)
	p.batch = nil

	kind := trace.Done
	now := p.look()
	isDue := func(t *timer) bool {
		due, waits := now.due(t)
		return waits && due <= p.now
	}
	switch {
	case len(b.marks) > 0:
		p.say("%s is over", cmp.Or(p.queue.Pass, "the batch"))
	case slices.ContainsFunc(p.timers, isDue):
		kind = trace.Wake
		p.say("nothing runs")
	default:
		kind = trace.Wake
		p.say("nothing is due")
	}
	for _, t := range p.timers {
		if b.marks[t.Label] == "" || t.Every == 0 {
			continue
		}
		if due, waits := now.due(t); waits {
			t.due, t.since = due, p.now
			p.say("%s is due again at %s", t.Label, trace.Time(due))
		} else if b.back[t] {
			p.say("%s is no longer waiting", t.Label)
		} else {
			p.say("%s is not put back", t.Label)
		}
	}
	if now.set {
		p.say("%s is set for %s", p.queue.Alarm, trace.Time(now.next))
	} else {
		p.say("%s is off", p.queue.Alarm)
	}
	fault := p.audit(now)
	if last := b.event; last != nil && kind == trace.Wake && slices.EqualFunc(last.Boxes, now.boxes, trace.Box.Same) {
		// The thread woke for that event alone, so one stop tells it all.
		last.Caption += "; " + strings.Join(p.said, "; ")
		last.Boxes = now.boxes
		last.Fault = fault
		p.said = nil
		p.last = now
		return
	}
	p.record(kind, "", fault)
}

// notePutBack notes the timers that are waiting again, as a repeater is in a
// queue that puts it back before its callback.
func (p *Player) notePutBack(s state) {
	for _, t := range p.timers {
		if _, waits := s.due(t); waits && p.batch.marks[t.Label] != "" {
			p.batch.back[t] = true
		}
	}
}

// Event makes a stop of something that the queue has just done by itself in
// Wake, such as a cascade. Say gives it its caption.
func (p *Player) Event(kind trace.Kind) { p.batch.event = p.record(kind, "", false) }

// callback is every timer's callback.
func (p *Player) callback(t *timer) {
	b := p.batch
	if b == nil {
		p.say("%s runs, although the thread has not been woken", t.Label)
		p.record(trace.Callback, t.Label, true)
		return
	}
	p.skipUpTo(t)
	t.runs++
	b.marks[t.Label] = trace.Running
	p.record(trace.Callback, t.Label, p.judgeRun(t))
	for _, c := range p.script.Callbacks {
		if c.In == t.name && (c.Nth == 0 || c.Nth == t.runs) {
			p.do(c)
		}
	}
	b.marks[t.Label] = trace.Ran
	b.between = new(p.look())
	p.announce(b.run)
}

// judgeRun says how t's run compares with what the script asked for.
func (p *Player) judgeRun(t *timer) (fault bool) {
	due, ok := p.batch.due[t]
	if !ok {
		due = t.due
	}
	switch {
	case t.cancel != nil:
		p.say("%s runs, although it was cancelled", t.Label)
		t.blameCancel()
	case t.runs > t.revived+1 && t.Every == 0:
		p.say("%s runs again, although it is a one-shot", t.Label)
	case due > p.now:
		p.say("%s runs %s early", t.Label, trace.Time(due-p.now))
	case max(due, t.since) < p.idleUntil:
		p.say("%s runs %s late", t.Label, trace.Time(p.now-due))
	case due < p.now:
		p.say("%s runs %s late, at the first chance", t.Label, trace.Time(p.now-due))
		return false
	default:
		p.say("%s runs on time", t.Label)
		return false
	}
	return true
}

// Batch tells the player that the batch has been taken out. Only a queue that
// may skip the first timer of a batch needs to call it.
func (p *Player) Batch() { p.batch.between = new(p.look()) }

// skipUpTo records the timers that stand before next in the batch and have not
// run. A nil next is the end of the batch.
func (p *Player) skipUpTo(next *timer) {
	b := p.batch
	if b.between == nil {
		return
	}
	for _, item := range b.between.batch() {
		if next != nil && item.Label == next.Label {
			return
		}
		i := slices.IndexFunc(p.timers, func(t *timer) bool { return t.Label == item.Label })
		if i < 0 || b.marks[item.Label] != "" {
			continue
		}
		t := p.timers[i]
		why := "for no reason"
		switch {
		case t.cancel != nil && t.dropped:
			why = "after a cancel and the loss of its object"
		case t.cancel != nil:
			why = "because it was cancelled"
		case t.dropped:
			why = "because its object is gone"
		}
		t.skipped = true
		b.marks[t.Label] = trace.Skipped
		later := p.said
		p.said = []string{t.Label + " is skipped, " + why}
		p.recordState(*b.between, trace.Skip, t.Label, t.cancel == nil && !t.dropped)
		p.said = later
	}
}

// running reports whether a callback is under way.
func (b *batch) running() bool {
	return slices.Contains(slices.Collect(maps.Values(b.marks)), trace.Running)
}

// mark returns boxes with the batch's timers marked as running, run or skipped.
func (b *batch) mark(boxes []trace.Box) []trace.Box {
	boxes = slices.Clone(boxes)
	for i, box := range boxes {
		if box.Shape == trace.BatchShape {
			boxes[i].Marks = maps.Clone(b.marks)
		}
	}
	return boxes
}
