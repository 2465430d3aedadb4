//go:build linux

// Package loopview draws a loop's pending functors, for the scenes of steps 07
// and 08.
package loopview

import (
	"example.com/timerlab/step04-sorted-list/trace"
	"example.com/timerlab/step07-runinloop/loop"
)

// Pending is the box for l's pending functors. A func has no name to show, so
// sent names the scene's functors in order; those pending are its last ones.
func Pending(l *loop.EventLoop, sent []string) trace.Box {
	return trace.List("pendingFunctors", "sent to the loop, not yet run", trace.Labels(sent[len(sent)-l.Pending():]...)...)
}
