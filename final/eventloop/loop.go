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

const cacheLine = 64 // bytes

// Loop is an event loop, and a [timer.Scheduler] whose callbacks run on it. Any
// goroutine may call any method. Make one with [New], and release it with
// [Loop.Close].
type Loop struct {
	// Fixed by New.
	spin     time.Duration
	poller   poller
	parkDone func(uintptr) bool // l.pollForWork, made once so that parking allocates nothing

	// Owned by Run. They pass from one Run to the next through mu.
	turn       turn
	alarm      core.Time // when the current sleep should end
	blockUntil core.Time // until then, short sleeps block and do not park

	// Written by Run, and read by anyone.
	running   atomic.Uintptr // the funcname.Code of the task or I/O callback that Run is in, or 0
	pollTime  core.AtomicTime
	_         [cacheLine]byte // Run writes above here for each task, and Post must not share that cache line
	goroutine atomic.Uint64   // Run's number while it is calling back, and otherwise 0

	// Written by Run and by wake.
	state atomic.Int32 // looking, parked, blocked or woken

	mu           sync.Mutex      // guards the fields down to timers
	ctx          context.Context // Run's; nil unless Run is active
	quit         bool            // Quit was called, and no Run has consumed it
	closed       bool            // Close was called
	pollerClosed bool            // which comes later, if Run is active
	tasks        taskQueue
	channels     map[int32]*Channel // by descriptor
	watches      int32              // counts calls of Watch, to tell a descriptor's uses apart

	timers core.Scheduler // has its own lock, which is never taken before mu
}

// Option configures a Loop.
type Option func(*Loop)

// WithSpin makes the loop stay awake and poll through the last d before each
// deadline. That saves the tens of microseconds that waking a thread takes, and
// costs a core for as long as it spins. About 100 µs is enough.
func WithSpin(d time.Duration) Option { return func(l *Loop) { l.spin = d } }

// New returns a Loop that holds three descriptors and is not yet running. Off
// Linux the error wraps [errors.ErrUnsupported], as it does under testing/synctest,
// whose clock the kernel does not know. Using a Loop's timers from there panics.
func New(options ...Option) (*Loop, error) {
	l := &Loop{channels: map[int32]*Channel{}}
	for _, option := range options {
		option(l)
	}
	if l.spin < 0 {
		return nil, fmt.Errorf("eventloop: negative spin %v", l.spin)
	}
	if core.CurrentBubble() != core.NoBubble {
		return nil, fmt.Errorf("eventloop: a Loop cannot wait for testing/synctest's clock: %w", errors.ErrUnsupported)
	}
	poller, err := newPoller()
	if err != nil {
		return nil, fmt.Errorf("eventloop: %w", err)
	}
	l.poller = poller
	l.parkDone = l.pollForWork
	l.timers.Init(core.Config{Wakeup: l.wake, Slack: l.spin == 0})
	l.timers.Attend() // It never leaves, so that it never changes to a bubble's clock.
	return l, nil
}

// Run runs the loop on the calling goroutine until it is told to stop. It first
// finishes its turn, and the tasks that were queued by then; later tasks and the
// remaining timers wait for the next Run. To keep the loop on one thread, for
// its priority or affinity, call [runtime.LockOSThread] first.
//
// It returns nil after Quit or Close, and otherwise ctx's error. If Close came
// before Run, it runs the tasks that are left and returns [ErrClosed]. While
// another Run is active, it runs nothing and returns [ErrRunning], or ErrClosed.
//
// A panic in a callback leaves through Run. Calling Run again carries on with
// the next callback of the same turn, and nothing else is lost.
func (l *Loop) Run(ctx context.Context) (err error) {
	l.timers.MustBeMade()
	l.Now() // In a bubble of testing/synctest this panics, before anything has changed.
	stopWaking := context.AfterFunc(ctx, l.wake)
	defer stopWaking()
	wasClosed, err := l.enter(ctx)
	if err != nil {
		return err
	}
	left := false
	defer func() {
		if !left { // A callback panicked, or the kernel failed.
			l.mu.Lock()
			defer l.mu.Unlock()
			err = errors.Join(err, l.leave())
		}
	}()

	l.timers.Attend()
	l.pollTime.Store(core.Now()) // Callbacks may come before the first poll.
	self := goroutineNumber()
	for !left {
		l.finishTurn(self) // The first time, there is work only after a panic.
		idle, stopping := l.look()
		if stopping {
			left, err = l.stopIfDone()
			continue
		}
		if err := l.beginTurn(idle); err != nil {
			return fmt.Errorf("eventloop: %w", err)
		}
	}
	if wasClosed {
		return ErrClosed
	}
	return err
}

func (l *Loop) enter(ctx context.Context) (closed bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.ctx == nil:
		l.ctx = ctx
		if !l.quit && !l.closed && ctx.Err() == nil {
			l.tasks.unseal() // A panic may have left the last context's stop standing.
		}
		return l.closed, nil
	case l.closed:
		return true, ErrClosed // The active Run will finish the tasks.
	default:
		return false, ErrRunning
	}
}

// stopIfDone ends the Run, with its result, once the tasks from before the stop
// have run. It is one critical section, so that a Quit or a Close belongs
// wholly to this Run or wholly to the time after it.
func (l *Loop) stopIfDone() (done bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.turn.tasksOwed = l.tasks.beforeSeal > 0
	if l.turn.tasksOwed {
		return false, nil
	}
	if !l.quit && !l.closed {
		err = l.ctx.Err()
	}
	l.quit = false
	if !l.closed {
		l.tasks.unseal()
	}
	return true, cmp.Or(l.leave(), err)
}

// leave is called by Run, with mu held.
func (l *Loop) leave() error {
	l.goroutine.Store(0)
	l.running.Store(0)
	l.ctx = nil
	if l.closed {
		return l.closePoller()
	}
	return nil
}

// Quit tells Run to return, and does not wait for that. If no Run is active,
// the next one returns as soon as it has run the tasks queued so far. Until
// then, calling Quit again changes nothing.
func (l *Loop) Quit() {
	l.mu.Lock()
	if !l.quit && !l.closed {
		l.tasks.unseal() // The context may have ended, and tasks have come since.
	}
	l.quit = true
	l.tasks.seal()
	l.mu.Unlock()
	l.wake()
}

// Close drops the pending timers, ends every watch, and refuses new work. It may
// be called from anywhere, more than once, and never waits.
//
// The first Cancel of a dropped timer reports true, since it never ran.
//
// Tasks that were accepted are kept: the active Run finishes them, or else the
// next one does. The loop's descriptors are released when the active Run ends,
// or at once if there is none. Watched descriptors stay yours to close.
func (l *Loop) Close() error {
	l.timers.MustBeMade()
	l.timers.Close() // This calls the timers' contexts, so mu must not be held.
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil
	}
	l.closed = true
	for _, c := range l.channels {
		c.forget()
	}
	l.tasks.unseal() // Tasks accepted since a Quit need not wait for a further Run.
	l.tasks.seal()
	if l.ctx == nil {
		return l.closePoller()
	}
	l.wake()
	return nil
}

// closePoller is called with mu held, when the loop is closed and not running. A
// later Run only runs tasks, so it needs no poller.
func (l *Loop) closePoller() error {
	if l.pollerClosed {
		return nil
	}
	l.pollerClosed = true
	l.turn.ready, l.turn.served = nil, 0
	if err := l.poller.close(); err != nil {
		return fmt.Errorf("eventloop: %w", err)
	}
	return nil
}
