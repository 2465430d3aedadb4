package manager

import (
	"time"
	"weak"
)

// AddConditionTimer is AddTimer for work that matters only while object exists.
// The timer holds object weakly, so it does not keep it alive, and passes it to
// callback. When it comes due and finds the object collected, it cancels itself.
//
// The callback must use its argument. If it captures the object instead, the
// timer keeps the object alive after all. A nil callback panics as in AddTimer.
func AddConditionTimer[T any](m *Manager, period time.Duration, callback func(*T), object *T, recurring bool) *Timer {
	if callback == nil {
		panic("manager: nil callback")
	}
	condition := weak.Make(object)
	var t *Timer
	t = m.newTimer(period, func() {
		if alive := condition.Value(); alive != nil {
			callback(alive)
		} else {
			t.Cancel()
		}
	}, recurring)
	// Only now that t is set: the driver may run the timer before add returns.
	m.add(t)
	return t
}
