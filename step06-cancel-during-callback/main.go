// Step 06 cancels timers from inside callbacks.
package main

import (
	"io"
	"time"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/.kit/kernel"
	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/step05-set-and-active/timerset"
	"example.com/timerlab/step06-cancel-during-callback/cancelqueue"
)

const ms = time.Millisecond

func main() { play.Main(step, show) }

func show(w io.Writer, rec trace.Recording) error {
	return demo.Run(w, demo.Show(rec.Scenes[0]), demo.Show(rec.Scenes[1]), onKernel)
}

// The run ends only when the queue is empty, so both cancels must hold.
var onKernel = kernel.Play(cancelqueue.New, func(q *cancelqueue.Queue, s *kernel.Script) {
	var b, r timerset.ID
	s.Timer("A cancels B, which is due at the same time", 10*ms, 0, func() { q.Cancel(b) })
	b = timerset.IDOf(s.Timer("B runs all the same", 10*ms, 0))
	runs := 0
	r = timerset.IDOf(s.Timer("R runs", 20*ms, 10*ms, func() {
		runs++
		if runs == 3 {
			q.Cancel(r)
			s.Say("R cancels itself")
		}
	}))
})
