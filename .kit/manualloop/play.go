package manualloop

import (
	"errors"
	"slices"

	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/setview"
	"example.com/timerlab/.kit/stage"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/step08-eventloop-api/eventloop"
)

// Queue returns a way to play scenarios through an event loop's public calls.
// Repeaters go to RunEvery, and one-shots to once.
func Queue(once func(*eventloop.EventLoop, play.Timer) eventloop.TimerID) func(*play.Player) play.Queue {
	return func(*play.Player) play.Queue {
		l, err := Start()
		stage.Must(err)
		s := stage.On(l.Clock, l.Alarm)
		q := s.Queue(nil, l.Queue.HandleRead, func() []trace.Box {
			snap := l.Queue.Snapshot()
			return slices.Concat([]trace.Box{setview.InFlight(s, l.Forwarder.InFlight())},
				setview.Boxes(s, snap.Snapshot, snap.Expired), setview.Canceling(s, snap.Calling, snap.Canceling))
		})
		q.Shared = true
		q.Loop = l
		q.Close = l.Close
		q.Add = func(t play.Timer) (play.Handle, error) {
			var id eventloop.TimerID
			switch t.Every {
			case 0:
				id = once(l.API, t)
			case t.Delay:
				id = l.API.RunEvery(t.Every, t.Callback)
			default:
				return play.Handle{}, errors.New("RunEvery takes one interval, so the two times must be the same")
			}
			s.Name(int64(id), t.Label)
			return play.Handle{Cancel: func() { l.API.Cancel(id) }}, nil
		}
		return q
	}
}
