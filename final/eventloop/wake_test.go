package eventloop

import (
	"testing"

	"example.com/timerlab/step01-timestamp/kit/check"
)

// sleeper is a poller that only notes how it was woken.
type sleeper struct {
	poller
	calls string
}

func (s *sleeper) unpark()  { s.calls += "unpark" }
func (s *sleeper) unblock() { s.calls += "unblock" }

// Guarantee 8.
func TestWakeEndsEachKindOfSleepOnce(t *testing.T) {
	for state, want := range map[int32]string{woken: "", looking: "", parked: "unpark", blocked: "unblock"} {
		s := new(sleeper)
		l := &Loop{poller: s}
		l.state.Store(state)
		for range 2 {
			l.wake()
			check.Equal(t, "what wake has called", want, s.calls)
			check.Equal(t, "the state after wake is woken", true, l.state.Load() == woken)
		}
	}
}
