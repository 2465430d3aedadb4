// Lesson 12 puts a lock and a loop around the queue, runs step 08's server on them,
// and measures them beside package time and the finished library.
package main

import (
	"io"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/.kit/listen"
	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/trace"
)

func main() {
	listen.IfAsked(openServer)
	play.Main(step, show)
}

func show(w io.Writer, rec trace.Recording) error {
	return demo.Run(w, fullSize.shortTimers, demo.Show(rec.Scenes[0]), demo.Show(rec.Scenes[1]), fullSize.threeLibraries)
}
