// Package setview draws the two containers, for the scenes of steps 05 and 06.
package setview

import (
	"example.com/timerlab/step04-sorted-list/kit/stage"
	"example.com/timerlab/step04-sorted-list/trace"
	"example.com/timerlab/step05-set-and-active/timerset"
)

// Boxes returns a box for each container.
func Boxes(s *stage.Stage, snap timerset.Snapshot) []trace.Box {
	return []trace.Box{
		s.Timers(snap.Timers),
		trace.Set("activeTimers", "by id: is it waiting, and where?", stage.IDs(s, snap.Active)...),
	}
}
