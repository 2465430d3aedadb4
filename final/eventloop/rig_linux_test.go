package eventloop_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/internal/usage"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// The guarantees that a Loop shares with Queue and Manager are tested on all
// three together, in package timer. These tests are for what only a Loop has.
// They count the process's descriptors, so none is parallel.

const (
	ms  = time.Millisecond
	day = 24 * time.Hour

	// patience gives a hang a name. It is far beyond any honest delay.
	patience = 20 * time.Second

	// crowd is more timers, or tasks, than one turn runs.
	crowd = 1000

	// manyDescriptors is more than a new loop has room for in one poll. The
	// kernel lets a nested epoll set watch one file only 500 times.
	manyDescriptors = 400
)

// rig is a Loop and a log of what it ran.
type rig struct {
	*eventloop.Loop
	t   testing.TB
	log []string
}

func newRig(t testing.TB, options ...eventloop.Option) *rig {
	loop, err := eventloop.New(options...)
	check.OK(t, err)
	check.Close(t, loop)
	return &rig{Loop: loop, t: t}
}

// run runs the loop on the test's goroutine, until Quit or Close.
func (r *rig) run() {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), patience)
	defer cancel()
	check.OK(r.t, r.Run(ctx))
	check.OK(r.t, ctx.Err())
}

// turns runs the loop for n turns, by a task that takes one hop in each.
func (r *rig) turns(n int) {
	r.t.Helper()
	var hop func()
	hop = func() {
		n--
		if n > 0 {
			r.QueueInLoop(hop)
		} else {
			r.Quit()
		}
	}
	r.QueueInLoop(hop)
	r.run()
}

// start runs the loop on another goroutine, and returns once it is under way.
// The function that it returns waits for Run's result.
func (r *rig) start(ctx context.Context) (wait func() error) {
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = r.Run(ctx)
	}()
	wait = func() error {
		check.Receive(r.t, "Run to return", done)
		return err
	}
	r.t.Cleanup(func() { r.Quit(); _ = wait() })
	r.onLoop(nothing)
	return wait
}

// onLoop has a started loop run fn, and waits for that.
func (r *rig) onLoop(fn func()) {
	r.t.Helper()
	done := make(chan struct{})
	check.OK(r.t, r.Post(func() { fn(); close(done) }))
	check.Receive(r.t, "a task to run", done)
}

// sleeps waits until a started loop has made no turn for the time given.
func (r *rig) sleeps(quiet time.Duration) {
	r.t.Helper()
	eventually(r.t, "the loop to sleep", func() bool {
		before := r.PollTime()
		time.Sleep(quiet)
		return r.PollTime() == before
	})
}

// note returns a callback that logs name.
func (r *rig) note(name string) func() { return func() { r.log = append(r.log, name) } }

// ran checks what was logged since the last call.
func (r *rig) ran(want ...string) {
	r.t.Helper()
	check.Equal(r.t, "callbacks", want, r.log)
	r.log = nil
}

func (r *rig) watch(fd int, events eventloop.Events, fn func(eventloop.Events)) *eventloop.Channel {
	r.t.Helper()
	channel, err := r.Watch(fd, events, fn)
	check.OK(r.t, err)
	return channel
}

// noteEvents is a Channel's callback that logs what it is told.
func (r *rig) noteEvents(events eventloop.Events) { r.note(events.String())() }

// pipe returns the ends of a pipe, which are closed when the test ends.
func pipe(t testing.TB) (r, w int) {
	var ends [2]int
	check.OK(t, unix.Pipe2(ends[:], unix.O_NONBLOCK|unix.O_CLOEXEC))
	t.Cleanup(func() { check.OK(t, errors.Join(unix.Close(ends[0]), unix.Close(ends[1]))) })
	return ends[0], ends[1]
}

// readable returns a descriptor that stays readable.
func readable(t testing.TB) int {
	r, w := pipe(t)
	send(t, w)
	return r
}

// duplicates returns n more descriptors for the file behind fd.
func duplicates(t testing.TB, fd, n int) (fds []int) {
	for range n {
		duplicate, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
		check.OK(t, err)
		t.Cleanup(func() { check.OK(t, unix.Close(duplicate)) })
		fds = append(fds, duplicate)
	}
	return fds
}

func send(t testing.TB, fd int) {
	_, err := unix.Write(fd, []byte{1})
	check.OK(t, err)
}

// reuse closes the file behind fd, and gives the number to the file behind other.
func reuse(t testing.TB, fd, other int) { check.OK(t, unix.Dup3(other, fd, unix.O_CLOEXEC)) }

func descriptors(t testing.TB) int {
	n, err := usage.Descriptors()
	check.OK(t, err)
	return n
}

// procField returns the value of a "name: value" line in a file under /proc.
func procField(t testing.TB, path, name string) string {
	text, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		t.Skip("this kernel has no ", path)
	}
	check.OK(t, err)
	for line := range strings.Lines(string(text)) {
		if value, ok := strings.CutPrefix(line, name+":"); ok {
			return strings.TrimSpace(value)
		}
	}
	t.Skipf("this kernel has no %s in %s", name, path)
	return ""
}

func number(t testing.TB, text string) int {
	n, err := strconv.Atoi(text)
	check.OK(t, err)
	return n
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	giveUp := time.Now().Add(patience)
	for !done() {
		if time.Now().After(giveUp) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(ms)
	}
}

const childVariable = "EVENTLOOP_TEST_CHILD"

func isChild() bool { return os.Getenv(childVariable) != "" }

// child returns a command that runs this test again, in a process of its own.
// It has no timeout, whose timer would start the runtime's poller before the test.
func child(t testing.TB) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v", "-test.timeout=0")
	cmd.Env = append(os.Environ(), childVariable+"=1", "GORACE=atexit_sleep_ms=0")
	return cmd
}

// isolated runs test in a child, where it may change the process for good.
func isolated(t *testing.T, test func()) {
	if isChild() {
		test()
		return
	}
	output, err := child(t).CombinedOutput()
	judge(t, string(output), err)
}

func judge(t testing.TB, output string, err error) {
	t.Helper()
	if err == nil && strings.Contains(output, "--- SKIP") {
		t.Skip(output)
	}
	if err != nil || !strings.Contains(output, "--- PASS: "+t.Name()) {
		t.Fatalf("the child ended with %v:\n%s", err, output)
	}
}

func nothing() {}

func ignore(eventloop.Events) {}

func boom() { panic("boom") }
