// Package trace holds a recording of what a timer queue contained, moment by
// moment, and shows it as a text timeline, a step-through page or a diagram.
// Package play makes the recordings.
//
//	Recording
//	└─ Scene       an introduction, a script, a takeaway, and one or two of:
//	   └─ Run      one queue, driven once
//	      └─ Moment    an event, its caption, and a snapshot:
//	         └─ Box    a container, a flag or the alarm
package trace

import "time"

// A Recording is everything that one step's demo has to show.
type Recording struct {
	Title  string
	Scenes []Scene
}

// A Scene makes one point.
type Scene struct {
	Title    string
	Intro    string // what is about to happen, and what to watch
	Script   string // the scenario
	Takeaway string // what it showed

	Picture string   // the name of its diagram, if it has one
	Drawn   []string // the diagram's columns, as in "10ms cancel R"

	Run    *Run // the code as it should be
	Broken *Run // the same script on code with a fault; may be nil
}

// A Run is one queue driven through a script.
type Run struct {
	Name    string
	Start   []Box // the snapshot before the first moment
	Moments []*Moment
}

// Callbacks lists the callbacks, as in "A@10ms".
func (r *Run) Callbacks() []string {
	var list []string
	for _, m := range r.Moments {
		if m.Kind == Callback {
			list = append(list, m.Subject+"@"+Time(m.At))
		}
	}
	return list
}

// Faults lists the moments at which things go wrong, as in "10ms cancel R".
func (r *Run) Faults() []string {
	var list []string
	for _, m := range r.Moments {
		if m.Fault {
			list = append(list, m.String())
		}
	}
	return list
}

// A Kind says what happened at a moment. Any short verb will do.
type Kind string

// The usual kinds of moment.
const (
	Add      Kind = "add"      // a timer is added
	Cancel   Kind = "cancel"   // a timer is cancelled
	Stall    Kind = "stall"    // the thread has been busy
	Wake     Kind = "wake"     // the thread is woken, and finds nothing due
	Callback Kind = "callback" // a timer's callback starts
	Skip     Kind = "skip"     // a timer of the batch is passed over
	Done     Kind = "done"     // the batch is over, and the queue has tidied up
	Pause    Kind = "pause"    // the loop is held still for another goroutine
	Functor  Kind = "run"      // the loop has run what another goroutine left for it
	Stop     Kind = "stop"     // the recording ends early, and what follows is not known
)

// A Moment is one event, and the state just after it.
type Moment struct {
	At      time.Duration
	Kind    Kind
	Subject string // usually a timer's label; may be empty
	By      string // the goroutine, where there is more than one
	Caption string
	Fault   bool // things go wrong here
	Boxes   []Box
}

// Event names what happens, as in "cancel A".
func (m *Moment) Event() string {
	if m.Subject == "" {
		return string(m.Kind)
	}
	return string(m.Kind) + " " + m.Subject
}

// String is the time and the event.
func (m *Moment) String() string { return Time(m.At) + " " + m.Event() }
