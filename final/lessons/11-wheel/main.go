// Lesson 11 measures lesson 10's queue on a heap, on one ring, and on a wheel with levels.
package main

import (
	"io"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/trace"
)

func main() { play.Main(step, show) }

func show(w io.Writer, rec trace.Recording) error {
	parts := []demo.Part{keepAlives(1_000, 100_000), oneTimeout}
	for _, scene := range rec.Scenes {
		parts = append(parts, demo.Show(scene))
	}
	return demo.Run(w, parts...)
}
