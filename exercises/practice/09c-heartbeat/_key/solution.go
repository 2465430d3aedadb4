// Package heartbeat runs a timer for as long as two objects exist.
package heartbeat

import (
	"sync/atomic"
	"time"
	"weak"

	"example.com/timerlab/step09-sylar-manager/manager"
)

// Between calls beat every period, until a or b has been garbage collected. The
// callback must use its arguments, and not capture the objects.
func Between[A, B any](m *manager.Manager, period time.Duration, a *A, b *B, beat func(*A, *B)) *manager.Timer {
	weakA, weakB := weak.Make(a), weak.Make(b)
	var self atomic.Pointer[manager.Timer]
	t := m.AddTimer(period, func() {
		if a, b := weakA.Value(), weakB.Value(); a != nil && b != nil {
			beat(a, b)
		} else if t := self.Load(); t != nil {
			t.Cancel()
		}
	}, true)
	self.Store(t)
	return t
}
