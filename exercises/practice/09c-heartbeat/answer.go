// Package heartbeat runs a timer for as long as two objects exist.
package heartbeat

import (
	"time"
	"weak"

	"example.com/timerlab/step09-sylar-manager/manager"
)

// Between calls beat every period, until a or b has been garbage collected. The
// callback must use its arguments, and not capture the objects. Only the
// goroutine that runs m's callbacks may call Between.
func Between[A, B any](m *manager.Manager, period time.Duration, a *A, b *B, beat func(*A, *B)) *manager.Timer {
	weakA, weakB := weak.Make(a), weak.Make(b)
	return m.AddTimer(period, func() {
		if a := weakA.Value(); a != nil && weakB.Value() != nil {
			beat(a, b)
		}
	}, true)
}
