// Package eventloop runs timers, I/O callbacks and tasks on one goroutine, over
// Linux's epoll, timerfd and eventfd. The design is muduo's EventLoop.
// Elsewhere the package builds, and [New] returns an error.
//
// Every callback runs on the loop, so state that only callbacks touch needs no
// lock. Callbacks must not block: one that does stops all the others.
//
// Each turn of the loop does this:
//
//	┌─▶ sleep on epoll      ◀─ timerfd: the next deadline
//	│        │              ◀─ eventfd: a task, an earlier timer, or a stop
//	│        ▼              ◀─ watched descriptors
//	│   I/O callbacks
//	│   due timers
//	└── queued tasks
//
// Each stage does a bounded amount in one turn, so none starves another.
//
// No wake-up is lost because the loop says that it is asleep before it takes
// its last look for work, and others add their work before they look whether it
// is asleep. Whichever comes second sees the other.
//
// When timers are dense, the loop may run one late by a thousandth of its
// delay, and 1 ms at most, to share a wake-up. Deadlines set by RunAt or
// ResetAt get no such slack, and nor does a loop made [WithSpin].
package eventloop
