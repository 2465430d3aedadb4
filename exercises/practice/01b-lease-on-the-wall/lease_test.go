package lease_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	lease "example.com/timerlab/exercises/practice/01b-lease-on-the-wall"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
)

// start begins a lease when the wall clock shows 09:00 and the steady one 00:00.
func start(seconds int64) (*lease.Lease, *clock.Manual, *clock.Wall) {
	steady := clock.NewManual()
	wall := clock.NewWall(steady)
	wall.Jump(9 * time.Hour)
	return lease.New(steady, wall, seconds), steady, wall
}

type state struct {
	Expired   bool
	Remaining time.Duration
}

func wantLeft(t *testing.T, rule string, l *lease.Lease, left time.Duration) {
	t.Helper()
	check.Equal(t, rule, state{left == 0, left}, state{l.Expired(), l.Remaining()})
}

func TestALeaseLastsItsSeconds(t *testing.T) {
	l, steady, _ := start(10)
	wantLeft(t, "rule 1: a new lease of 10s", l, 10*time.Second)
	steady.Advance(10*time.Second - time.Microsecond)
	wantLeft(t, "rule 1: a lease just before its end", l, time.Microsecond)
	steady.Advance(time.Microsecond)
	wantLeft(t, "rule 1: a lease exactly at its end", l, 0)
	steady.Advance(time.Hour)
	wantLeft(t, "rule 1: a lease an hour after its end", l, 0)
	l, _, _ = start(0)
	wantLeft(t, "rule 1: a lease of 0s", l, 0)
}

func TestSettingTheDateDoesNotChangeALease(t *testing.T) {
	for _, jump := range []time.Duration{-time.Minute, time.Minute} {
		l, steady, wall := start(10)
		wall.Jump(jump)
		rule := fmt.Sprintf("rule 2: the date must not matter: a lease of 10s, with the wall clock moved by %v", jump)
		steady.Advance(4 * time.Second)
		wantLeft(t, rule+", after 4s", l, 6*time.Second)
		steady.Advance(6 * time.Second)
		wantLeft(t, rule+", after 10s", l, 0)
	}
}

func TestEndsAtFollowsTheWallClock(t *testing.T) {
	l, steady, wall := start(10)
	wantDate := func(when, want string) {
		t.Helper()
		check.Equal(t, "rule 3: EndsAt goes by the wall clock as it is set now: a lease of 10s from 09:00, "+when,
			want, l.EndsAt().Formatted(false))
	}
	wantDate("when new", "20300101 09:00:10")
	steady.Advance(4 * time.Second)
	wall.Jump(-time.Hour)
	wantDate("with the wall clock set back an hour", "20300101 08:00:10")
	steady.Advance(time.Minute)
	wantDate("with the wall clock set back an hour, once it is over", "20300101 08:00:10")
}

func TestALongLeaseDoesNotEndEarly(t *testing.T) {
	for _, seconds := range []int64{1e13, 1e10, 2e13, math.MaxInt64} {
		l, _, _ := start(seconds)
		wantLeft(t, fmt.Sprintf("rule 4: a lease may be of any length: a new one of %d seconds", seconds), l, math.MaxInt64)
	}
	l, steady, _ := start(1e10)
	steady.Advance(9e9 * time.Second)
	wantLeft(t, "rule 4: a lease never ends early: one of 1e10 seconds, after 9e9", l, 1e9*time.Second)
}

func TestItAgreesWithCountingDown(t *testing.T) {
	const longest = math.MaxInt64 / int64(time.Microsecond) // that a Duration holds
	model.CheckSideBySide(t, 300, "rule 5", func(r *model.Run) {
		seconds := model.OneOf(r, model.Between[int64](r, 0, 1e10), model.Between[int64](r, 0, math.MaxInt64))
		l, steady, wall := start(seconds)
		r.Did("a lease of %d seconds", seconds)
		left := min(seconds, 1e11) * 1e6 // in microseconds; the test is over long before 1e11 seconds
		for range r.Steps {
			d, jump := model.Micros(r, 0, 3*model.Year), model.Micros(r, 0, model.Year)*model.OneOf[time.Duration](r, -1, 1)
			if left > 0 && left < longest/2 && r.IntN(4) == 0 {
				d = time.Duration(left-r.Int64N(2)) * time.Microsecond
			}
			r.Did("%v passes, and the wall clock is moved by %v", d, jump)
			steady.Advance(d)
			wall.Jump(jump)
			left -= d.Microseconds()
			if left > longest {
				wantLeft(t, "rule 4", l, math.MaxInt64)
				continue
			}
			wantLeft(t, "rules 1, 2 and 4", l, time.Duration(max(left, 0))*time.Microsecond)
			check.Equal(t, "rule 3: EndsAt", wall.Now()+timestamp.Timestamp(left), l.EndsAt())
		}
	})
}
