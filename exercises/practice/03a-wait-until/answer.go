package waituntil

import (
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
)

// Until reports whether there is input by the time that c reaches deadline.
func Until(c clock.Clock, wait Wait, deadline timestamp.Timestamp) (ready bool, err error) {
	// TODO: call wait until there is input or the deadline has come.
	return false, nil
}
