package playtest

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/trace"
)

// A watcher stands between the player and each queue, and keeps its own record.
type watcher struct {
	step play.Step
	logs []*log // of the runs that are yet to be checked, in the order of playing
}

// A log is what really happened in one run.
type log struct {
	player    *play.Player
	timers    map[string]play.Timer // by label
	calls     []call
	stretches []stretch
	looks     []look

	now    time.Duration
	wakes  int         // how many have begun
	awake  bool        // one is under way
	atWake []trace.Box // as the latest began
}

// A call is one that was made to the queue, or a callback.
type call struct {
	kind  trace.Kind
	label string
	at    time.Duration
	wake  int
	due   time.Duration // for a callback: the deadline that it serves
}

// The kinds of call that package trace has no name for.
const (
	move trace.Kind = "move" // a refresh or a reset
	drop trace.Kind = "drop"
)

// A stretch is some time that passed, and what the queue held all through it.
type stretch struct {
	from, to time.Duration
	boxes    []trace.Box
}

// A look is how things stood when the player asked for the boxes.
type look struct {
	calls, wakes int // how many had begun
	awake        bool
	next         time.Duration
	set          bool
}

func watch(step play.Step) *watcher {
	w := &watcher{step: step}
	w.step.Versions = slices.Clone(step.Versions)
	for i, v := range step.Versions {
		w.step.Versions[i].New = func(p *play.Player) play.Queue {
			l := &log{player: p, timers: map[string]play.Timer{}}
			w.logs = append(w.logs, l)
			return l.wrap(v.New(p))
		}
	}
	return w
}

func (l *log) wrap(inner play.Queue) play.Queue {
	q := inner
	q.Add = func(t play.Timer) (play.Handle, error) { return l.add(inner, t) }
	q.Advance = func(d time.Duration) {
		l.stretches = append(l.stretches, stretch{l.now, l.now + d, inner.Boxes()})
		l.now += d
		inner.Advance(d)
	}
	q.Wake = func() {
		l.wakes++
		l.awake = true
		l.atWake = inner.Boxes()
		inner.Wake()
		l.awake = false
	}
	// One more box, which never changes, ties each moment to its look.
	q.Boxes = func() []trace.Box {
		next, set := inner.Next()
		l.looks = append(l.looks, look{len(l.calls), l.wakes, l.awake, next, set})
		return append(inner.Boxes(), trace.Value("look", strconv.Itoa(len(l.looks)-1), ""))
	}
	return q
}

// takeLook removes the box that wrap added, and returns the look that it names.
func (l *log) takeLook(boxes *[]trace.Box) look {
	last := len(*boxes) - 1
	i, _ := strconv.Atoi((*boxes)[last].About) // wrap wrote it
	*boxes = (*boxes)[:last]
	return l.looks[i]
}

func (l *log) add(q play.Queue, t play.Timer) (play.Handle, error) {
	note := func(kind trace.Kind, due time.Duration) {
		l.calls = append(l.calls, call{kind, t.Label, l.now, l.wakes, due})
	}
	noted := func(kind trace.Kind, f func()) func() {
		if f == nil {
			return nil
		}
		return func() {
			note(kind, 0)
			f()
		}
	}
	l.timers[t.Label] = t
	asked := l.now + t.Delay
	callback := t.Callback
	t.Callback = func() {
		// After a run or a move, it is for the queue to say what the deadline is.
		due, waited := deadline(l.atWake, t.Label)
		if !waited || !has(l.calls, trace.Callback, t.Label) && !has(l.calls, move, t.Label) {
			due = asked
		}
		note(trace.Callback, due)
		callback()
	}
	note(trace.Add, asked)
	h, err := q.Add(t)
	h.Cancel = noted(trace.Cancel, h.Cancel)
	h.Refresh = noted(move, h.Refresh)
	h.Drop = noted(drop, h.Drop)
	if reset := h.Reset; reset != nil {
		h.Reset = func(period time.Duration, fromNow bool) {
			note(move, 0)
			reset(period, fromNow)
		}
	}
	return h, err
}

// check holds the next scene to the logs of its runs.
func (w *watcher) check(scene trace.Scene) error {
	for i, side := range scene.Sides() {
		l := w.logs[0]
		w.logs = w.logs[1:]
		err := l.checkCaptions(side.Run)
		if err == nil {
			err = l.checkBoxes(scene.Stops(), i)
		}
		if err != nil {
			return fmt.Errorf("%s: %w, in:\n%s\n%s", side.Heading(), err, scene.Script, scene)
		}
	}
	return nil
}

// checkBoxes checks that while a run has no event, its side of the page shows
// what its queue really held.
func (l *log) checkBoxes(stops [][]trace.View, side int) error {
	for _, s := range l.stretches {
		// The view that stays up while this stretch passes.
		shown := stops[0][side]
		for _, stop := range stops {
			if v := stop[side]; v.At <= s.from || v.At < s.to {
				shown = v
			}
		}
		if shown.Boxes == nil || s.from == s.to || shown.Moment != nil && shown.Moment.Kind == trace.Stop {
			continue
		}
		for _, box := range s.boxes {
			if !slices.ContainsFunc(shown.Boxes, func(b trace.Box) bool { return b.String() == box.String() }) {
				return fmt.Errorf("from %v to %v the queue has %v, but the page shows %v", s.from, s.to, box, shown.Boxes)
			}
		}
	}
	return nil
}
