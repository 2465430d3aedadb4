//go:build linux

package doorbell_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	doorbell "example.com/timerlab/exercises/practice/07c-pipe-doorbell"
	"example.com/timerlab/exercises/practice/internal/interleave"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// An end is what the kernel knows of a descriptor for the bell's pipe.
type end struct {
	Writes, NonBlocking, CloseOnExec bool
}

// endsOf finds the open descriptors of a pipe, with the read end first. They are
// among the lowest numbers, since a test opens few others.
func endsOf(pipe unix.Stat_t) (ends []end, fds []int) {
	for _, mode := range []int{unix.O_RDONLY, unix.O_WRONLY} {
		for fd := range 256 {
			var stat unix.Stat_t
			if unix.Fstat(fd, &stat) != nil || stat.Dev != pipe.Dev || stat.Ino != pipe.Ino {
				continue
			}
			status, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
			flags, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
			if status&unix.O_ACCMODE == mode {
				ends = append(ends, end{mode == unix.O_WRONLY, status&unix.O_NONBLOCK != 0, flags&unix.FD_CLOEXEC != 0})
				fds = append(fds, fd)
			}
		}
	}
	return ends, fds
}

// open makes a bell, and stops the test if using it could block.
func open(t *testing.T) (*doorbell.Bell, unix.Stat_t) {
	t.Helper()
	b, err := doorbell.New()
	check.OK(t, err)
	var pipe unix.Stat_t
	isPipe := unix.Fstat(b.FD(), &pipe) == nil && pipe.Mode&unix.S_IFMT == unix.S_IFIFO
	check.Equal(t, "FD is the read end of a pipe (rule 1): is a pipe", true, isPipe)
	ends, fds := endsOf(pipe)
	check.Equal(t, "both ends are non-blocking and closed on exec (rule 2)", []end{{false, true, true}, {true, true, true}}, ends)
	check.Equal(t, "FD is the read end (rule 1)", fds[0], b.FD())
	return b, pipe
}

func succeeds(t *testing.T, rule string, err error) {
	t.Helper()
	if err != nil {
		check.Equal(t, rule+": the error", "", err.Error())
	}
}

func wantReadable(t *testing.T, rule string, want bool, fd int) {
	t.Helper()
	fds := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	_, err := unix.Poll(fds, 0)
	for err == unix.EINTR {
		_, err = unix.Poll(fds, 0)
	}
	check.OK(t, err)
	check.Equal(t, rule+": readable", want, fds[0].Revents != 0)
}

func TestTheBellRingsFromWakeUntilDrain(t *testing.T) {
	b, _ := open(t)
	check.Close(t, b)
	wantReadable(t, "a new bell is quiet (rule 1)", false, b.FD())
	for range 2 {
		succeeds(t, "Wake succeeds (rule 3)", b.Wake())
		wantReadable(t, "Wake rings the bell (rule 1)", true, b.FD())
		succeeds(t, "Drain succeeds (rule 4)", b.Drain())
		wantReadable(t, "Drain silences the bell (rule 1)", false, b.FD())
	}
}

func TestDrainingAQuietBellIsNoError(t *testing.T) {
	b, _ := open(t)
	check.Close(t, b)
	succeeds(t, "Drain succeeds with nothing to clear (rule 4)", b.Drain())
	succeeds(t, "Wake succeeds (rule 3)", b.Wake())
	wantReadable(t, "the bell still rings after that (rule 1)", true, b.FD())
}

//timerlab:core
func TestAFullPipeStillWorks(t *testing.T) {
	b, _ := open(t)
	check.Close(t, b)
	size, err := unix.FcntlInt(uintptr(b.FD()), unix.F_GETPIPE_SZ, 0)
	check.OK(t, err)
	for i := 0; i <= size && err == nil; i++ {
		err = b.Wake()
	}
	succeeds(t, "Wake succeeds when the pipe is full (rule 3)", err)
	wantReadable(t, "a full pipe rings (rule 1)", true, b.FD())
	succeeds(t, "Drain succeeds on a full pipe (rule 4)", b.Drain())
	wantReadable(t, "one Drain clears a full pipe (rule 4)", false, b.FD())
}

func TestCloseClosesBothEnds(t *testing.T) {
	b, pipe := open(t)
	succeeds(t, "Close succeeds (rule 5)", b.Close())
	ends, _ := endsOf(pipe)
	check.Equal(t, "Close closes both ends (rule 5): those still open", nil, ends)
}

func TestALateWakeWritesNowhere(t *testing.T) {
	b, _ := open(t)
	succeeds(t, "Close succeeds (rule 5)", b.Close())
	var other [2]int // takes the numbers that the bell has given up
	check.OK(t, unix.Pipe2(other[:], unix.O_NONBLOCK|unix.O_CLOEXEC))
	defer func() { check.OK(t, errors.Join(unix.Close(other[0]), unix.Close(other[1]))) }()
	stdin, err := unix.Dup(0) // 0 is a descriptor too, so the other pipe borrows it
	check.OK(t, errors.Join(err, unix.Dup3(other[1], 0, 0)))
	err = b.Wake()
	check.OK(t, errors.Join(unix.Dup3(stdin, 0, 0), unix.Close(stdin)))
	wantReadable(t, "a Wake after Close must not reach the pipe that now has the same numbers, or 0 (rule 5)", false, other[0])
	check.Equal(t, "a Wake after Close fails (rule 5): returned an error", true, err != nil)
}

func TestItAgreesWithAFlag(t *testing.T) {
	model.CheckSideBySide(t, 60, "rule 6", func(r *model.Run) {
		b, _ := open(t)
		r.Mix(func() {
			n := model.OneOf(r, 1, 1, 2, 1<<r.IntN(11)+r.IntN(2)) // a buffer's size is often a power of two
			r.Did("Wake, %d times", n)
			for range n {
				if err := b.Wake(); err != nil {
					succeeds(t, "rule 3", err)
				}
			}
			wantReadable(t, "rule 1", true, b.FD())
		}, func() {
			r.Did("Drain")
			succeeds(t, "rule 4", b.Drain())
			wantReadable(t, "rules 1 and 4", false, b.FD())
		})
		succeeds(t, "rule 5", b.Close())
	})
}

//timerlab:race
func TestAnyGoroutineMayWake(t *testing.T) {
	interleave.Pairs(t, func(sync.Locker) interleave.Scene {
		b, _ := open(t)
		check.Close(t, b)
		var errs [3]error
		return interleave.Scene{
			Calls: map[string]func(){
				"Wake":       func() { errs[0] = b.Wake() },
				"Wake again": func() { errs[1] = b.Wake() },
				"Drain":      func() { errs[2] = b.Drain() },
			},
			Outcome: func() string {
				succeeds(t, "Wake succeeds (rule 3)", b.Wake())
				wantReadable(t, "the next Wake rings the bell (rule 1)", true, b.FD())
				return fmt.Sprint("the errors are ", errs)
			},
		}
	})
}
