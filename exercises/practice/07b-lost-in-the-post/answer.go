package tickets

import (
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step02-timer/timer"
	"example.com/timerlab/step05-set-and-active/timerset"
)

// A Ticket stands for one timer.
type Ticket struct {
	First timestamp.Timestamp // the timer's first deadline
	id    timerset.ID
}

// A Forwarder joins a queue to a loop. Any goroutine may use it.
type Forwarder struct {
	loop  Loop
	queue Queue // only the loop touches it
}

// New returns a forwarder for a queue that l drives.
func New(l Loop, q Queue) *Forwarder { return &Forwarder{loop: l, queue: q} }

// Add schedules the timer that r describes, without waiting for the loop.
func (f *Forwarder) Add(r *Request) *Ticket {
	ticket := &Ticket{}
	t := timer.New(func() { r.Callback(ticket) }, r.When, r.Interval)
	f.loop.RunInLoop(func() {
		if err := f.queue.Add(t); err != nil {
			f.loop.Fail(err)
		}
	})
	ticket.First, ticket.id = t.Expiration(), timerset.IDOf(t)
	return ticket
}

// Cancel stops a timer: at once on the loop, and otherwise when the request
// gets there.
func (f *Forwarder) Cancel(ticket *Ticket) {
	f.loop.RunInLoop(func() {
		f.queue.Cancel(ticket.id)
	})
}
