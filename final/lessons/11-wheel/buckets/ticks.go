package buckets

import (
	"time"

	"example.com/timerlab/step01-timestamp/timestamp"
)

// Tick is the span of the narrowest bucket.
const Tick = time.Millisecond

const microsPerTick = timestamp.Timestamp(Tick / time.Microsecond)

// A Ruler cuts time into ticks. Tick 0 starts at Origin.
type Ruler struct{ Origin timestamp.Timestamp }

// TickOf returns the tick in which when falls. Any time before Origin is in tick 0.
func (r Ruler) TickOf(when timestamp.Timestamp) int64 {
	return int64((max(when, r.Origin) - r.Origin) / microsPerTick)
}

// StartOf returns the time at which a tick starts.
func (r Ruler) StartOf(tick int64) timestamp.Timestamp {
	return r.Origin + timestamp.Timestamp(tick)*microsPerTick
}
