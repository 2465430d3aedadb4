package managerview

import (
	"time"
	"weak"

	"example.com/timerlab/.kit/play"
	"example.com/timerlab/step09-sylar-manager/manager"
)

// Sylar is Queue with sylar's three faults put back, one by each function below.
func Sylar[T any]() func(*play.Player) play.Queue {
	return driver[T]{tickles: true, likeSylar: true}.start
}

// whileAlive skips the callback of a dead object, and does no more. A recurring
// timer stays in the tree for ever.
func whileAlive[T any](object *T, callback func()) func() {
	condition := weak.Make(object)
	return func() {
		if condition.Value() != nil {
			callback()
		}
	}
}

// copyCallbacks hands out the batch's callbacks themselves, which no cancel can
// reach. A one-shot loses its own at once, so its Cancel reports false.
func (d *driver[T]) copyCallbacks(batch []manager.Waiting) []func() {
	var callbacks []func()
	for _, w := range batch {
		t := d.timers[w.Timer]
		callbacks = append(callbacks, t.run)
		if t.Every == 0 {
			w.Timer.Cancel()
		}
	}
	return callbacks
}

// sylarsReset returns a Reset that reports true for a period that would not
// change, before it has looked to see whether the timer is still there.
func sylarsReset(t *manager.Timer, current time.Duration) func(time.Duration, bool) bool {
	return func(period time.Duration, fromNow bool) bool {
		if period == current && !fromNow {
			return true
		}
		if !t.Reset(period, fromNow) {
			return false
		}
		current = period
		return true
	}
}
