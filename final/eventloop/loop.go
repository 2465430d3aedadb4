package eventloop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"example.com/timerlab/final/internal/core"
	"example.com/timerlab/final/timer"
)

// Errors from a Loop and its Channels. The first two are package timer's.
var (
	ErrRunning      = timer.ErrRunning
	ErrClosed       = timer.ErrClosed
	ErrRemoved      = errors.New("eventloop: the channel was removed")
	ErrTooManyTasks = fmt.Errorf("eventloop: %d tasks are already waiting", MaxTasks)
)

// Loop is an event loop, and a [timer.Scheduler]
// whose callbacks run on it. Any goroutine may call any method. Make one with
// [New], and release it with [Loop.Close].
type Loop struct {
	spin   time.Duration // fixed by New
	poller *poller       // fixed by New

	thread   atomic.Int64 // the thread that Run is locked to; 0 if there is no Run, or it is parked
	asleep   atomic.Bool  // the loop is asleep, or about to be, and nobody has woken it
	pollTime core.AtomicTime

	batch      []func()     // owned by Run: the tasks in hand
	ready      []readyEvent // owned by Run: this turn's I/O
	blockUntil core.Time    // owned by Run: see poll

	mu       sync.Mutex      // guards the fields down to timers
	ctx      context.Context // Run's; nil unless Run is active
	quit     bool            // Quit was called, and no Run has consumed it
	closed   bool
	tasks    taskQueue
	channels map[int32]*Channel // by descriptor
	watches  int32              // counts calls of Watch, to tell a descriptor's uses apart

	timers core.Scheduler // has its own lock, which is never taken before mu
}

// Option configures a Loop.
type Option func(*Loop)

// WithSpin makes the loop stay awake and poll through the last d before each
// deadline. That saves the tens of microseconds that waking a thread takes, and
// costs a core for as long as it spins. About 100 µs is enough.
func WithSpin(d time.Duration) Option { return func(l *Loop) { l.spin = d } }

// New returns a Loop that holds three descriptors and is not yet running. Off
// Linux, the error wraps [errors.ErrUnsupported].
func New(options ...Option) (*Loop, error) {
	l := &Loop{channels: map[int32]*Channel{}}
	for _, option := range options {
		option(l)
	}
	if l.spin < 0 {
		return nil, fmt.Errorf("eventloop: negative spin %v", l.spin)
	}
	var err error
	if l.poller, err = newPoller(); err != nil {
		return nil, fmt.Errorf("eventloop: %w", err)
	}
	l.timers.Init(core.Config{Wakeup: l.wake, Planned: true, Slack: l.spin == 0})
	return l, nil
}

// Run runs the loop on the calling goroutine until it is told to stop. It first
// finishes its turn, and the tasks that were queued by then; later tasks and the
// remaining timers wait for the next Run. To keep the loop on one thread, for
// its priority or affinity, call [runtime.LockOSThread] first.
//
// It returns nil after Quit or Close, and otherwise ctx's error. It returns
// [ErrRunning] or [ErrClosed] if it cannot start. A panic in a callback leaves
// through Run, and calling Run again carries on with nothing else lost.
func (l *Loop) Run(ctx context.Context) (err error) {
	stopWaking := context.AfterFunc(ctx, l.wake)
	defer stopWaking()
	if err := l.enter(ctx); err != nil {
		return err
	}
	l.lockThread()
	left := false
	defer func() {
		if !left { // A callback panicked, or the kernel failed.
			l.mu.Lock()
			defer l.mu.Unlock()
			err = errors.Join(err, l.leave())
		}
	}()

	for !left {
		if idle, stopping := l.look(); stopping {
			l.runTasks()
			left, err = l.stopIfDone()
		} else if err := l.turn(idle); err != nil {
			return fmt.Errorf("eventloop: %w", err)
		}
	}
	return err
}

func (l *Loop) enter(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.closed:
		return ErrClosed
	case l.ctx != nil:
		return ErrRunning
	}
	l.ctx = ctx
	return nil
}

// stopIfDone ends the Run, with its result, once the tasks from before the stop
// have run. It is one critical section, so that a Quit or a Close belongs
// wholly to this Run or wholly to the time after it.
func (l *Loop) stopIfDone() (done bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.tasks.beforeSeal > 0 {
		return false, nil
	}
	if !l.quit && !l.closed {
		err = l.ctx.Err()
	}
	l.quit = false
	return true, cmp.Or(l.leave(), err)
}

// leave is called by Run, with mu held.
func (l *Loop) leave() error {
	l.unlockThread()
	l.asleep.Store(false)
	l.ctx = nil
	if l.closed {
		return l.release()
	}
	if !l.quit { // After a panic, a Quit still stands.
		l.tasks.unseal()
	}
	return nil
}

// Quit tells Run to return, and does not wait for that. If no Run is active,
// the next one returns as soon as it has run the tasks queued so far. Until
// then, calling Quit again changes nothing.
func (l *Loop) Quit() {
	l.mu.Lock()
	l.quit = true
	l.tasks.seal()
	l.mu.Unlock()
	l.wake()
}

// Close drops the pending timers and stops the loop for good. It may be called
// from anywhere, more than once, and never waits. An active Run finishes every
// task that was accepted, unless a callback panics, and then releases the loop's
// descriptors. With no Run active, Close drops the tasks and releases the
// descriptors itself. Watched descriptors stay yours to close.
func (l *Loop) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil
	}
	l.closed = true
	l.timers.Close()
	for _, c := range l.channels {
		c.forget()
	}
	if l.ctx == nil {
		return l.release()
	}
	l.tasks.unseal() // Tasks accepted since a Quit have no later Run to wait for.
	l.tasks.seal()
	l.wake()
	return nil
}

// release is called once, with mu held, when the loop is closed and not running.
func (l *Loop) release() error {
	l.tasks, l.batch, l.ready = taskQueue{}, nil, nil
	return l.poller.close()
}

// wake makes a system call only for the first caller to find the loop asleep.
func (l *Loop) wake() {
	if l.asleep.Load() && l.asleep.Swap(false) {
		l.poller.wake()
	}
}
