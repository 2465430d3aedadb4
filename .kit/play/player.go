package play

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/timerlab/.kit/scenario"
	"example.com/timerlab/.kit/trace"
)

// A run is stopped when it reaches either of these.
const (
	maxMoments = 300
	maxItems   = 40 // in one box
)

// A Player takes one queue through a script. The goroutines of a run take turns,
// each waiting for the next, so it needs no lock.
//
// It records a moment after every call into the queue. That is what keeps a
// page true: a run's state cannot change while the other run is being shown.
type Player struct {
	queue    Queue
	script   *scenario.Script
	run      *trace.Run
	progress func(string)

	now       time.Duration
	idleUntil time.Duration // when the thread last came out of a sleep
	timers    []*timer      // in the order of their adds
	batch     *batch        // nil unless the queue is inside Wake
	said      []string      // for the next caption
	told      []string      // by the queue, in the whole run
	last      state         // as of the latest moment

	onWorker   bool
	paused     bool               // the loop is in the middle of a call
	interrupts []scenario.Command // they wait for the next setting of the alarm
	pending    []string           // the functors that the loop has not yet taken

	next     func()        // see later
	finished chan struct{} // closed when the script is over

	stopped bool
	err     error // the line that was refused
}

// A timer is what the script expects of one timer, to hold the queue to.
type timer struct {
	Timer
	Handle
	name  string
	runs  int
	due   time.Duration
	since time.Duration // when due was set

	revived   int           // how many runs a one-shot had had when it was last moved
	onItsWay  bool          // its add is waiting for the loop
	cancel    *trace.Moment // the first cancel to reach the queue
	unnoticed bool          // that cancel changed no box
	dropped   bool          // its object is gone
	skipped   bool          // its turn came, and it did not run
	reported  bool          // a caption has said that it is lost, or should be gone
}

// live reports whether t should run again.
func (t *timer) live() bool {
	return t.cancel == nil && !t.skipped && (t.runs == t.revived || t.Every > 0)
}

func perform(v Version, script *scenario.Script, progress func(string)) (*trace.Run, error) {
	p := &Player{script: script, run: &trace.Run{Name: v.Name}, finished: make(chan struct{})}
	p.progress = func(what string) { progress(fmt.Sprintf("%s, in the run %q", what, v.Name)) }
	p.progress("the start")
	p.queue = v.New(p)
	if p.queue.Alarm == "" {
		p.queue.Alarm = "the alarm"
	}
	if p.queue.BeforeAlarm != nil {
		p.queue.BeforeAlarm(p.beforeAlarm)
	}
	p.drive(func() {
		p.last = p.look()
		p.run.Start = p.last.boxes
		p.resume(script.Commands)
	})
	if p.queue.Close != nil {
		p.progress("the end")
		p.err = errors.Join(p.err, p.queue.Close())
	}
	return p.run, p.err
}

// Say adds to the caption of the moment that is under way.
func (p *Player) Say(format string, args ...any) {
	p.say(format, args...)
	p.told = append(p.told, p.said[len(p.said)-1])
}

// Told returns all that Say has been given. The other words of a caption are
// the player's own.
func (p *Player) Told() []string { return p.told }

func (p *Player) say(format string, args ...any) {
	p.said = append(p.said, fmt.Sprintf(format, args...))
}

func (p *Player) refuse(c scenario.Command, why string) {
	if !p.stopped {
		p.stopped = true
		p.err = c.Errorf("%s", why)
	}
}

func (p *Player) announce(c scenario.Command) { p.progress(fmt.Sprintf("line %d, %q", c.Line, c.Text)) }

// do carries out any command but run.
func (p *Player) do(c scenario.Command) {
	if p.stopped {
		return
	}
	p.announce(c)
	switch {
	case c.Worker && !p.onWorker:
		p.elsewhere(c)
	case c.Verb == scenario.Interrupt && p.queue.BeforeAlarm == nil:
		p.refuse(c, "this step's queue cannot be interrupted; step 07's can")
	case c.Verb == scenario.Interrupt:
		p.interrupts = append(p.interrupts, *c.Then)
	case c.Verb == scenario.Stall:
		p.stall(c.Time)
	case c.Verb == scenario.Add:
		p.add(c)
	default:
		p.act(c)
	}
}

func (p *Player) stall(d time.Duration) {
	p.queue.Advance(d)
	p.now += d
	p.say("the thread has been busy for %s", trace.Time(d))
	if next, set := p.queue.Next(); set && next < p.now && p.batch == nil {
		p.say("%s was due at %s", p.queue.Alarm, trace.Time(next))
	}
	p.record(trace.Stall, "", false)
}

// named returns the timers that have been added under name, oldest first.
func (p *Player) named(name string) []*timer {
	return slices.DeleteFunc(slices.Clone(p.timers), func(t *timer) bool { return t.name != name })
}

func (p *Player) add(c scenario.Command) {
	t := &timer{name: c.Name, due: p.now + c.Time, since: p.now, onItsWay: true}
	t.Timer = Timer{Label: c.Name, Delay: c.Time, Every: c.Every, Weak: c.Weak, Callback: func() { p.callback(t) }}
	if n := len(p.named(c.Name)); n > 0 {
		t.Label = fmt.Sprintf("%s (%d)", c.Name, n+1)
	}
	p.timers = append(p.timers, t)
	p.call(trace.Add, t, func() {
		var err error
		t.Handle, err = p.queue.Add(t.Timer)
		if err != nil {
			p.refuse(c, err.Error())
		} else if c.Weak && t.Drop == nil {
			p.refuse(c, "this step has no weak timers; step 09 has")
		}
	})
}

// act carries out a command on the newest timer of a name.
func (p *Player) act(c scenario.Command) {
	kind := trace.Kind(c.Verb)
	named := p.named(c.Name)
	// A timer whose Add has been interrupted has no handle yet.
	named = slices.DeleteFunc(named, func(t *timer) bool { return t.Cancel == nil && t.onItsWay })
	if len(named) == 0 {
		p.say("%s has not been added yet, so there is nothing to %s", c.Name, c.Verb)
		p.record(kind, c.Name, false)
		return
	}
	switch t := named[len(named)-1]; {
	case c.Verb == scenario.Cancel && t.Cancel != nil:
		p.call(kind, t, t.Cancel)
	case c.Verb == scenario.Refresh && t.Refresh != nil:
		p.call(kind, t, t.Refresh)
	case c.Verb == scenario.Reset && t.Reset != nil:
		p.call(kind, t, func() { t.Reset(c.Time, !c.FromStart) })
	case c.Verb == scenario.Drop && !t.Weak:
		p.refuse(c, fmt.Sprintf(`only a weak timer of step 09 has an object to drop, as in "add %s 10ms weak"`, c.Name))
	case c.Verb == scenario.Drop:
		t.Drop()
		t.dropped = true
		p.say("nothing holds %s's object any more, so it is collected", t.Label)
		p.record(kind, t.Label, false)
	default:
		p.refuse(c, fmt.Sprintf("this queue cannot %s a timer; those of steps 09 to 12 can", c.Verb))
	}
}
