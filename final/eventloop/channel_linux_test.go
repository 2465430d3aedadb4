package eventloop_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// Guarantee 14.
func TestAChannelIsLevelTriggered(t *testing.T) {
	r := newRig(t)
	fd := readable(t)
	r.watch(fd, eventloop.Readable, r.noteEvents)
	r.turns(3)
	r.ran("Readable", "Readable", "Readable")
	_, err := unix.Read(fd, make([]byte, 1))
	check.OK(t, err)
	r.turns(1)
	r.ran()
}

// Guarantee 8.
func TestADescriptorWatchedFromElsewhereWakesTheLoop(t *testing.T) {
	r := newRig(t)
	readEnd, writeEnd := pipe(t)
	wait := r.start(t.Context())
	r.sleeps(2 * ms)
	r.watch(readEnd, eventloop.Readable, func(events eventloop.Events) { r.noteEvents(events); r.Quit() })
	send(t, writeEnd)
	is(t, nil, wait())
	r.ran("Readable")
}

// Guarantee 14.
func TestSetEventsChoosesWhatIsReported(t *testing.T) {
	r := newRig(t)
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	check.OK(t, err)
	for _, fd := range ends {
		check.Close(t, os.NewFile(uintptr(fd), "socket"))
	}
	send(t, ends[1])
	channel := r.watch(ends[0], 0, r.noteEvents)
	r.turns(1)
	for _, events := range []eventloop.Events{eventloop.Writable, eventloop.Readable | eventloop.Writable, eventloop.Readable, eventloop.Readable, 0} {
		check.OK(t, channel.SetEvents(events))
		r.turns(1)
	}
	r.ran("Writable", "Readable|Writable", "Readable", "Readable")
}

// Guarantee 14.
func TestHangupAndErrorAreAlwaysReported(t *testing.T) {
	r := newRig(t)
	readEnd, lostWriter := pipe(t)
	reuse(t, lostWriter, readable(t))
	channel := r.watch(readEnd, 0, r.noteEvents)
	r.turns(1)
	check.OK(t, channel.Remove())

	lostReader, writeEnd := pipe(t)
	reuse(t, lostReader, readable(t))
	r.watch(writeEnd, 0, r.noteEvents)
	r.turns(1)
	r.ran("Hangup", "Error")
}

// Two descriptors are ready in one turn, and whichever is served first acts on the other.
//
// Guarantee 10.
func TestAnEventAlreadyCollectedIsDroppedOnceItIsStale(t *testing.T) {
	for name, act := range map[string]func(r *rig, other *eventloop.Channel, fd int){
		"Remove":    func(r *rig, other *eventloop.Channel, _ int) { check.OK(r.t, other.Remove()) },
		"SetEvents": func(r *rig, other *eventloop.Channel, _ int) { check.OK(r.t, other.SetEvents(0)) },
		"the number reused": func(r *rig, other *eventloop.Channel, fd int) {
			check.OK(r.t, other.Remove())
			silent, _ := pipe(r.t)
			reuse(r.t, fd, silent)
			r.watch(fd, eventloop.Readable, r.noteEvents)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			fds := [2]int{readable(t), readable(t)}
			var channels [2]*eventloop.Channel
			for i, fd := range fds {
				channels[i] = r.watch(fd, eventloop.Readable, func(eventloop.Events) {
					r.note("served")()
					act(r, channels[1-i], fds[1-i])
				})
			}
			r.turns(1)
			r.ran("served")
		})
	}
}

// A descriptor that is closed without Remove goes on reporting while a duplicate
// of it is open. That is the caller's mistake, but must not reach the number's heir.
//
// Guarantee 10.
func TestAChannelWhoseDescriptorWasClosedHarmsNoHeir(t *testing.T) {
	r := newRig(t)
	fd := readable(t)
	duplicate, _ := pipe(t)
	reuse(t, duplicate, fd)
	old := r.watch(fd, eventloop.Readable, func(eventloop.Events) { r.note("old")() })

	readEnd, writeEnd := pipe(t)
	reuse(t, fd, readEnd)
	r.watch(fd, eventloop.Readable, r.noteEvents)
	r.turns(1)
	r.ran()
	is(t, eventloop.ErrRemoved, old.SetEvents(0))
	check.OK(t, old.Remove())
	send(t, writeEnd)
	r.turns(1)
	r.ran("Readable")
}

// Guarantee 8.
func TestAClosedDescriptorWithALiveDuplicateLetsTheLoopSleep(t *testing.T) {
	for name, then := range map[string]func(r *rig, channel *eventloop.Channel, fd int){
		"removed": func(r *rig, channel *eventloop.Channel, fd int) {
			check.Error(r.t, fmt.Sprint("descriptor ", fd), channel.Remove())
		},
		"its number watched again": func(r *rig, _ *eventloop.Channel, fd int) { r.watch(fd, eventloop.Readable, ignore) },
		"never removed":            func(*rig, *eventloop.Channel, int) {},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			fd, calls := duplicates(t, readable(t), 1)[0], 0
			channel := r.watch(fd, eventloop.Readable, func(eventloop.Events) { calls++ })
			readEnd, writeEnd := pipe(t)
			silent, _ := pipe(t)
			reuse(t, fd, silent)
			then(r, channel, fd)

			wait := r.start(t.Context())
			r.sleeps(100 * ms)
			r.RunAfter(ms, func() { send(t, writeEnd) })
			r.watch(readEnd, eventloop.Readable, func(eventloop.Events) { r.Quit() })
			is(t, nil, wait())
			is(t, eventloop.ErrRemoved, channel.SetEvents(0))
			check.Equal(t, "at most 64 more calls", true, calls <= 64)
		})
	}
}

// Guarantee 14.
func TestAClosedDescriptorsFileCanBeWatchedAgainUnderItsOldNumber(t *testing.T) {
	r := newRig(t)
	file := readable(t)
	fd := duplicates(t, file, 1)[0]
	old := r.watch(fd, eventloop.Readable, ignore)
	reuse(t, fd, readable(t))
	is(t, unix.ENOENT, old.Remove())
	reuse(t, fd, file)
	r.watch(fd, eventloop.Readable, r.noteEvents)
	r.turns(200)
	r.ran(slices.Repeat([]string{"Readable"}, 200)...)
}

// Guarantee 14.
func TestASocketReportsErrorUntilItsErrorQueueIsRead(t *testing.T) {
	r := newRig(t)
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	check.OK(t, err)
	check.Close(t, os.NewFile(uintptr(fd), "socket"))
	check.OK(t, unix.Bind(fd, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	self, err := unix.Getsockname(fd)
	check.OK(t, err)
	check.OK(t, unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TIMESTAMPING, unix.SOF_TIMESTAMPING_TX_SCHED))
	check.OK(t, unix.Sendto(fd, []byte{1}, 0, self))
	buf := make([]byte, 128)
	eventually(t, "a read to succeed", func() bool { _, err := unix.Read(fd, buf); return err == nil })

	r.watch(fd, eventloop.Readable, r.noteEvents)
	r.turns(2)
	r.ran("Error", "Error")
	_, _, err = unix.Recvfrom(fd, buf, unix.MSG_ERRQUEUE)
	check.OK(t, err)
	r.turns(1)
	r.ran()
}

// Guarantee 10.
func TestRemoveEndsTheWatchAndLeavesTheDescriptorOpen(t *testing.T) {
	r := newRig(t)
	fd := readable(t)
	channel := r.watch(fd, eventloop.Readable, r.noteEvents)
	check.OK(t, channel.Remove())
	r.turns(1)
	r.ran()
	r.watch(fd, eventloop.Readable, r.noteEvents)
	check.OK(t, channel.Remove())
	is(t, eventloop.ErrRemoved, channel.SetEvents(eventloop.Writable))
	r.turns(1)
	r.ran("Readable")
}

// Guarantee 14.
func TestWatchRefusesWhatItCannotWatchAndSaysWhy(t *testing.T) {
	r := newRig(t)
	file, err := os.Create(filepath.Join(t.TempDir(), "regular"))
	check.OK(t, err)
	check.Close(t, file)
	watched := readable(t)
	channel := r.watch(watched, eventloop.Readable, r.noteEvents)

	for _, c := range []struct {
		fd     int
		events eventloop.Events
		says   string
		errno  error
	}{
		{-1, eventloop.Readable, "not a descriptor", nil},
		{readable(t), 1 << 9, "unknown events", nil},
		{math.MaxInt32, eventloop.Readable, "epoll_ctl: bad file descriptor", unix.EBADF},
		{int(file.Fd()), eventloop.Readable, "regular file", unix.EPERM},
		{watched, eventloop.Writable, "already watched", unix.EEXIST},
	} {
		_, err := r.Watch(c.fd, c.events, ignore)
		check.Error(t, c.says, err)
		if c.errno != nil {
			is(t, c.errno, err)
		}
	}
	check.Error(t, "unknown events", channel.SetEvents(1<<9))
	check.Panics(t, "nil callback", func() { _, _ = r.Watch(watched, eventloop.Readable, nil) })
	r.turns(1)
	r.ran("Readable")
}
