// Package eventloop runs timers, I/O callbacks and tasks on one goroutine, over
// Linux's epoll, timerfd and eventfd. The design is muduo's EventLoop.
// Elsewhere the package builds, and [New] returns an error.
//
// Every callback runs on the loop, so state that only callbacks touch needs no
// lock. Callbacks must not block: one that does stops all the others.
//
// Each turn of the loop does this:
//
//	┌─▶ sleep, if idle      ◀─ the next deadline
//	│        │              ◀─ a watched descriptor
//	│        ▼              ◀─ a task, an earlier timer, or a stop
//	│   read the clock, then poll
//	│   I/O callbacks, for every descriptor that is ready
//	│   timers that were due at that reading
//	└── queued tasks
//
// A crowd of timers or tasks is spread over turns, so that no stage starves
// another, but never so thinly that a backlog grows. The clock is read before the
// poll, so a timeout never overtakes data that came in time, however long the
// loop was held up.
//
// When timers are dense, the loop may run one late by a thousandth of its
// delay, and 1 ms at most, to share a wake-up. Deadlines set by RunAt or
// ResetAt get no such slack, and nor does a loop made [WithSpin].
package eventloop
