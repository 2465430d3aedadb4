package eventloop

import "example.com/timerlab/final/internal/funcname"

// MaxTasks is the most tasks that may wait for a loop. A loop that far behind
// is not going to catch up, so more are refused with [ErrTooManyTasks].
const MaxTasks = 1 << 22

// RunInLoop runs fn on the loop: at once if the caller is on it, and otherwise
// as QueueInLoop does. It reports false if fn will not run. It pays for
// [Loop.InLoop], so prefer [Loop.Post] where fn need not run at once.
func (l *Loop) RunInLoop(fn func()) bool {
	if !l.InLoop() {
		return l.QueueInLoop(fn)
	}
	mustTask(fn)
	l.mu.Lock()
	closed := l.closed
	l.mu.Unlock()
	if !closed {
		fn()
	}
	return !closed
}

// QueueInLoop has the loop run fn later, after the tasks queued before it. It
// reports false if the loop is closed or has [MaxTasks] waiting; [Loop.Post]
// says which.
func (l *Loop) QueueInLoop(fn func()) bool { return l.Post(fn) == nil }

// Post is QueueInLoop with a reason for refusing: [ErrClosed] or
// [ErrTooManyTasks]. All three ways to give the loop a task panic if fn is nil.
func (l *Loop) Post(fn func()) error {
	mustTask(fn)
	l.timers.MustBeMade()
	l.mu.Lock()
	switch {
	case l.closed:
		l.mu.Unlock()
		return ErrClosed
	case l.tasks.len() >= MaxTasks:
		l.mu.Unlock()
		return ErrTooManyTasks
	}
	l.sealIfContextEnded()
	l.tasks.push(fn)
	l.mu.Unlock()
	l.wake()
	return nil
}

func mustTask(fn func()) {
	if fn == nil {
		panic("eventloop: nil task")
	}
}

// runTasks runs the turn's batch of tasks, or what is left of it.
func (l *Loop) runTasks() {
	t := &l.turn
	if t.tasksOwed {
		t.tasksOwed = false
		l.mu.Lock()
		t.batch = l.tasks.take()
		l.mu.Unlock()
	}
	for len(t.batch) > 0 {
		fn := t.batch[0]
		t.batch[0] = nil
		t.batch = t.batch[1:]
		l.running.Store(uintptr(funcname.Of(fn)))
		fn()
		l.running.Store(0)
	}
}
