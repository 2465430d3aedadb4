package eventloop_test

import (
	"runtime"
	"testing"
	"time"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/timer"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// Limit: platform.
func TestNewPortableGivesALoopOnlyOnLinux(t *testing.T) {
	r, err := eventloop.NewPortable()
	check.OK(t, err)
	_, isLoop := r.(*eventloop.Loop)
	check.Equal(t, "it is a Loop", runtime.GOOS == "linux", isLoop)
	check.OK(t, r.Close())
}

// Guarantee 10.
func TestCloseMeansTheSameToEveryRunner(t *testing.T) {
	for name, closeIt := range map[string]func(timer.Runner){
		"from a callback":        func(r timer.Runner) { check.OK(t, r.Close()) },
		"from another goroutine": func(r timer.Runner) { time.AfterFunc(time.Millisecond, func() { check.OK(t, r.Close()) }) },
	} {
		portable, err := eventloop.NewPortable()
		check.OK(t, err)
		for _, r := range []timer.Runner{portable, timer.NewManager()} {
			pending := r.RunAfter(time.Hour, func() {})
			r.RunAfter(0, func() { closeIt(r) })
			check.OK(t, r.Run(t.Context()))
			check.Equal(t, name+": timers left", 0, r.Len())
			check.Equal(t, name+": Cancel, twice", []bool{true, false}, []bool{r.Cancel(pending), r.Cancel(pending)})
			check.Equal(t, name+": a new timer has the zero ID", true, r.RunAfter(0, func() {}) == timer.ID{})
			check.Equal(t, name+": Run gives ErrClosed", true, r.Run(t.Context()) == timer.ErrClosed)
			check.OK(t, r.Close())
		}
	}
}
