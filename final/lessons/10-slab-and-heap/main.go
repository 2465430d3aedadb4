// Lesson 10 measures the queues of steps 06 and 09 against one with a slab and a heap.
package main

import (
	"io"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/trace"
)

func main() { play.Main(step, show) }

func show(w io.Writer, rec trace.Recording) error {
	return demo.Run(w, churn(1_000, 1_000_000), panics,
		demo.Show(rec.Scenes[0]), demo.Show(rec.Scenes[1]), demo.Show(rec.Scenes[2]))
}
