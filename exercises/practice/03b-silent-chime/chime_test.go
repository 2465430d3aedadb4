//go:build linux

package chime_test

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	chime "example.com/timerlab/exercises/practice/03b-silent-chime"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step03-timerfd/poller"
	"example.com/timerlab/step03-timerfd/timerfd"
)

// These tests wait for no chime. They set dates hours away, or in the past, and
// ask the kernel what it made of them, to the nearest hour.
const day = 24 * time.Hour

func in(d time.Duration) timestamp.Timestamp { return timestamp.FromTime(time.Now().Add(d)) }

func newTimer(t *testing.T) *timerfd.Timerfd {
	t.Helper()
	tfd, err := timerfd.Create(timerfd.Realtime)
	check.OK(t, err)
	t.Cleanup(func() { _ = tfd.Close() }) // some tests have closed it already
	return tfd
}

func newPoller(t *testing.T) *poller.Poller {
	t.Helper()
	p, err := poller.New()
	check.OK(t, err)
	check.Close(t, p)
	return p
}

// awaitDue blocks until tfd, which was set for a date in the past, is readable.
func awaitDue(t *testing.T, tfd *timerfd.Timerfd) {
	t.Helper()
	for {
		n, err := unix.Poll([]unix.PollFd{{Fd: int32(tfd.FD()), Events: unix.POLLIN}}, 2000)
		if err != unix.EINTR {
			check.OK(t, err)
			check.Equal(t, "rule 1: a date in the past is due at once: the timer is readable", true, n == 1)
			return
		}
	}
}

// overdue returns a daily timer that has expired so many times.
func overdue(t *testing.T, times int) *timerfd.Timerfd {
	t.Helper()
	tfd := newTimer(t)
	now, err := timerfd.Now(timerfd.Realtime)
	check.OK(t, err)
	_, err = tfd.SetAbsolute(timerfd.Spec{Value: now - time.Duration(times)*day + day/2, Interval: day})
	check.OK(t, err)
	awaitDue(t, tfd)
	return tfd
}

func setting(t *testing.T, tfd *timerfd.Timerfd) timerfd.Spec {
	t.Helper()
	s, err := tfd.Get()
	check.OK(t, err)
	s.Value = s.Value.Round(time.Hour)
	return s
}

func wantError(t *testing.T, rule string, want unix.Errno, err error) {
	t.Helper()
	if !errors.Is(err, want) {
		check.Equal(t, rule, "an error that wraps: "+want.Error(), fmt.Sprint(err))
	}
}

func TestTheFirstChimeIsAtItsDate(t *testing.T) {
	tfd := newTimer(t)
	check.OK(t, chime.Schedule(tfd, in(5*time.Hour), day))
	check.Equal(t, "rule 1: the timer expires at the date first: the time left, for a date 5h from now",
		timerfd.Spec{Value: 5 * time.Hour, Interval: day}, setting(t, tfd))
}

func TestTheFirstChimeIsNeverEarly(t *testing.T) {
	tfd, first := newTimer(t), timestamp.FromTime(time.Now().Add(day).Truncate(time.Second).Add(-time.Microsecond))
	check.OK(t, chime.Schedule(tfd, first, 0))
	s, err := tfd.Get()
	check.OK(t, err)
	// The date is read second, so a delay here can only make the chime seem later.
	check.Equal(t, "rule 1: the timer does not expire before first: how early it is set",
		0, max(first.Sub(in(s.Value)), 0))
}

func TestADateInThePastKeepsItsBeat(t *testing.T) {
	const rule = "rule 1: later chimes count from first: for a daily chime that began 54h ago, "
	tfd := newTimer(t)
	if err := chime.Schedule(tfd, in(-54*time.Hour), day); err != nil {
		t.Fatalf("%sSchedule failed: %v", rule, err)
	}
	if s := setting(t, tfd); s.Value > day {
		check.Equal(t, rule+"the time left", 18*time.Hour, s.Value)
	}
	awaitDue(t, tfd)
	times, err := tfd.Read()
	check.OK(t, err)
	check.Equal(t, rule+"the expirations so far", 3, int(times))
	check.Equal(t, rule+"the time left", timerfd.Spec{Value: 18 * time.Hour, Interval: day}, setting(t, tfd))
}

func TestAnInvalidDateIsRefused(t *testing.T) {
	type result struct {
		Failed  bool
		Setting timerfd.Spec
	}
	tfd, before := newTimer(t), timerfd.Spec{Value: 5 * time.Hour}
	_, err := tfd.Set(before)
	check.OK(t, err)
	err = chime.Schedule(tfd, timestamp.Invalid, day)
	check.Equal(t, "rule 2: an invalid date is an error, and leaves the timer as it was",
		result{true, before}, result{err != nil, setting(t, tfd)})
}

func TestOneRingReportsEveryExpiration(t *testing.T) {
	p := newPoller(t)
	var rings []int
	check.OK(t, chime.Watch(p, overdue(t, 300), func(times uint64) { rings = append(rings, int(times)) }))
	for range 3 {
		check.OK(t, p.Poll(0))
	}
	check.Equal(t, "rule 3: one ring, with the count: the calls of ring in three polls, after 300 expirations", []int{300}, rings)
}

func TestALargeCountArrivesWhole(t *testing.T) {
	p, tfd := newPoller(t), newTimer(t)
	var got uint64
	check.OK(t, chime.Watch(p, tfd, func(times uint64) { got = times }))
	check.OK(t, chime.Schedule(tfd, in(-20*model.Year), 100*time.Millisecond))
	awaitDue(t, tfd)
	check.OK(t, p.Poll(0))
	const least = uint64(20 * model.Year / (100 * time.Millisecond)) // more than 32 bits hold
	check.Equal(t, "rule 3: the count, for a chime every 100ms that began 20 years ago", least, min(got, least))
}

func TestEachTimerHasItsOwnRing(t *testing.T) {
	p := newPoller(t)
	var rings [2]uint64
	for i := range rings {
		check.OK(t, chime.Watch(p, overdue(t, i+1), func(times uint64) { rings[i] += times }))
	}
	check.OK(t, p.Poll(0))
	check.Equal(t, "rule 6: each timer has its own ring: the counts, for two that have expired once and twice", [2]uint64{1, 2}, rings)
}

// pollRivals polls two due timers. Whichever rings first does harm to the other.
func pollRivals(t *testing.T, harm func(*timerfd.Timerfd)) (rings []int, err error) {
	t.Helper()
	p := newPoller(t)
	timers := []*timerfd.Timerfd{overdue(t, 1), overdue(t, 1)}
	for i, tfd := range timers {
		check.OK(t, chime.Watch(p, tfd, func(times uint64) {
			rings = append(rings, int(times))
			if len(rings) == 1 {
				harm(timers[1-i])
			}
		}))
	}
	err = p.Poll(0)
	return rings, err
}

func TestATimerSetAnewDoesNotRing(t *testing.T) {
	rings, err := pollRivals(t, func(other *timerfd.Timerfd) {
		_, err := other.Set(timerfd.Spec{Value: day})
		check.OK(t, err)
	})
	check.OK(t, err)
	check.Equal(t, "rule 4: no ring without an expiration: the calls of ring, when the first of two due timers sets the other anew",
		[]int{1}, rings)
}

func TestTheKernelsErrorsComeBack(t *testing.T) {
	const rule = "rule 5: the kernel's errors come back: "
	closed := newTimer(t)
	check.OK(t, closed.Close())
	wantError(t, rule+"Schedule, on a closed timer", unix.EBADF, chime.Schedule(closed, in(day), day))
	wantError(t, rule+"Watch, on a closed timer", unix.EBADF, chime.Watch(newPoller(t), closed, func(uint64) {}))
	_, err := pollRivals(t, func(other *timerfd.Timerfd) { check.OK(t, other.Close()) })
	wantError(t, rule+"Poll, when the first of two due timers closes the other", unix.EBADF, err)
}

func TestAnyDateAndIntervalWork(t *testing.T) {
	last := timestamp.FromTime(time.Date(2262, 1, 1, 0, 0, 0, 0, time.UTC)) - 1
	p, tfd := newPoller(t), newTimer(t)
	var rings []int64
	check.OK(t, chime.Watch(p, tfd, func(times uint64) { rings = append(rings, int64(times)) }))
	model.Check(t, 200, func(r *model.Run) {
		first, every := model.Between(r, in(time.Hour), last), model.Between(r, 0, 290*model.Year)
		r.Did("Schedule for %s, and every %v", first.Formatted(true), every)
		check.OK(t, chime.Schedule(tfd, first, every))
		invalid := model.Between(r, math.MinInt64, timestamp.Invalid)
		r.Did("Schedule for the invalid date %d", invalid)
		check.Equal(t, "rule 2: Schedule fails", true, chime.Schedule(tfd, invalid, day) != nil)
		s, err := tfd.Get()
		check.OK(t, err)
		check.Equal(t, "rules 1 and 2: the interval", every, s.Interval)
		check.Equal(t, "rules 1 and 2: how early the timer is set", 0, max(first.Sub(in(s.Value)), 0))
		check.Equal(t, "rules 1 and 2: how late the timer is set", 0, in(s.Value).Sub(first).Truncate(time.Minute))

		// The next chime is half an interval away, so none can come during the test.
		every = model.Between(r, time.Hour, model.Year)
		times := model.Between(r, 1, int64(50*model.Year/every))
		first = in(every/2 - time.Duration(times)*every)
		if times == 1 {
			first, every = model.Between(r, timestamp.Earliest, first), 0
		}
		r.Did("Schedule for %s, and every %v", first.Formatted(true), every)
		check.OK(t, chime.Schedule(tfd, first, every))
		awaitDue(t, tfd)
		rings = nil
		check.OK(t, errors.Join(p.Poll(0), p.Poll(0)))
		check.Equal(t, "rules 1 and 3: the calls of ring in two polls", []int64{times}, rings)
	})
}
