// Package play runs scenarios on a timer queue, and records what happens. It
// gives a demo its scenes, and the flags -play, -serve, -html and -svg.
//
// It knows no queue type. A demo plugs in its own queue, with a row for each
// container that it wants to show, by filling in a [Queue]:
//
//	func heap(*play.Player) play.Queue {
//		q, labels := newHeap(), map[ID]string{}
//		return play.Queue{
//			Add: func(t play.Timer) (play.Handle, error) {
//				id := q.Add(t.Delay, t.Every, t.Callback)
//				labels[id] = t.Label
//				return play.Handle{Cancel: func() { q.Cancel(id) }}, nil
//			},
//			Advance: q.Advance, Next: q.Next, Wake: q.RunDue,
//			Boxes: func() []trace.Box {
//				var items []trace.Item
//				for id, due := range q.All() {
//					items = append(items, trace.Timer(labels[id], due))
//				}
//				return []trace.Box{trace.List("heap", "the earliest is first", items...)}
//			},
//		}
//	}
//
// It then lists that function in a [Step], with some scenes, and calls [Main].
// example_test.go is a whole demo, and package playtest tests one.
//
// Captions come from the boxes. The player follows each timer through them by
// its label, so every timer that is yet to run must be in some box: as a
// [trace.Timer] where it waits for its deadline, and in a [trace.Batch] once it
// has been taken out to run. [Player.Say] adds what the boxes cannot tell.
package play

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/timerlab/.kit/scenario"
	"example.com/timerlab/.kit/trace"
)

// A Step is what one lesson has to play.
type Step struct {
	Title string
	// Versions go from the most broken to the real code. A scenario with no
	// "use" line runs on the first that is not OnRequest, and the last.
	Versions []Version
	// Scenes have their words and their Script. Playing fills in the runs.
	Scenes []trace.Scene
}

// A Version is one way to write the queue.
type Version struct {
	Key  string // its name in a "use" line
	Name string // its heading
	New  func(*Player) Queue

	// OnRequest plays it only where a "use" line names it. That suits an earlier
	// step's queue, which would refuse the commands that this step has added.
	OnRequest bool
}

// A Queue is a new, empty timer queue on a manual clock. Times count from the
// start of the run.
type Queue struct {
	Add     func(Timer) (Handle, error)  // an error refuses the scenario's line
	Advance func(time.Duration)          // moves the clock, and runs nothing
	Next    func() (time.Duration, bool) // when the thread will next be woken, if ever
	Wake    func()                       // does what the woken thread does, up to its next sleep
	Boxes   func() []trace.Box           // the same rows every time; callbacks call it too

	// The rest may be left out.
	Alarm       string            // what captions call Next, if not "the alarm"
	Pass        string            // what they call one Wake's work, if not "the batch"
	Shared      bool              // other goroutines may call Add and the handles
	Loop        Loop              // a running loop, on which all else is to be called
	BeforeAlarm func(hook func()) // has hook called just before each setting of the alarm
	Close       func() error
}

// A Timer is what a scenario asks to have added.
type Timer struct {
	Label    string
	Delay    time.Duration
	Every    time.Duration // 0 for a one-shot
	Weak     bool          // it is tied to an object, which Handle.Drop lets go
	Callback func()
}

// A Handle acts on one timer. A scenario that needs a missing function is refused.
type Handle struct {
	Cancel, Refresh, Drop func()
	Reset                 func(period time.Duration, fromNow bool)
}

// Record plays the step's own scenes.
func (s Step) Record() (trace.Recording, error) { return s.record(nil, func(string) {}) }

// Play plays a learner's scenario, as a recording of one scene.
func (s Step) Play(script *scenario.Script) (trace.Recording, error) {
	return s.record(script, func(string) {})
}

// record plays own or, if that is nil, the step's scenes. It tells progress what
// it is about to do.
func (s Step) record(own *scenario.Script, progress func(string)) (trace.Recording, error) {
	rec := trace.Recording{Title: s.Title}
	if own != nil {
		scene, err := s.play(trace.Scene{Title: "Your scenario"}, own, progress)
		if err != nil {
			return rec, err
		}
		scene.Takeaway = tally(scene)
		rec.Scenes = append(rec.Scenes, scene)
		return rec, nil
	}
	for _, scene := range s.Scenes {
		script, err := scenario.Read(strings.NewReader(strings.ReplaceAll(strings.TrimSpace(scene.Script), "\t", "")))
		if err == nil {
			scene, err = s.play(scene, script, progress)
		}
		if err != nil {
			return rec, fmt.Errorf("the scene %q: %w", scene.Title, err)
		}
		rec.Scenes = append(rec.Scenes, scene)
	}
	return rec, nil
}

func (s Step) play(scene trace.Scene, script *scenario.Script, progress func(string)) (trace.Scene, error) {
	versions, err := s.choose(script.Use)
	if err != nil {
		return scene, err
	}
	scene.Script = script.Text
	for _, v := range versions {
		scene.Broken = scene.Run
		scene.Run, err = perform(v, script, progress)
		if err != nil {
			break
		}
	}
	return scene, err
}

// choose returns the one or two versions to play, the more broken first.
func (s Step) choose(use scenario.Command) ([]Version, error) {
	wanted := use.Versions
	if wanted == nil {
		first := slices.IndexFunc(s.Versions, func(v Version) bool { return !v.OnRequest })
		wanted = []string{s.Versions[first].Key, s.Versions[len(s.Versions)-1].Key}
	}
	var keys []string
	var chosen []Version
	for _, v := range s.Versions {
		keys = append(keys, v.Key)
		if slices.Contains(wanted, v.Key) {
			chosen = append(chosen, v)
		}
	}
	for _, key := range wanted {
		if !slices.Contains(keys, key) {
			return nil, use.Errorf("expected one of this step's versions (%s), but found %.30q", strings.Join(keys, ", "), key)
		}
	}
	return chosen, nil
}

// tally sums up a scene that has no takeaway written for it.
func tally(scene trace.Scene) string {
	var sentences []string
	for _, side := range scene.Sides() {
		sentences = append(sentences, fmt.Sprintf("The %s has %s and %s.", strings.TrimSpace(side.Role+" run"),
			count(len(side.Callbacks()), "callback"), count(len(side.Faults()), "fault")))
	}
	return strings.Join(sentences, " ")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
