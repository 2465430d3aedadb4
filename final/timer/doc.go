// Package timer schedules callbacks by the monotonic clock, in a set order and
// without allocating. It is pure Go and runs on every OS.
//
// Pick the layer that fits:
//
//   - [Queue] is muduo's TimerQueue: one goroutine, no lock, and you bring
//     the time. Use it inside a loop or a simulation of your own.
//   - [Manager] is sylar's TimerManager: any goroutine may schedule. It drives
//     itself [WithAutoRun], or you drive it, most simply with [Manager.Run].
//   - Loop, in package eventloop, adds timerfd precision and I/O on Linux.
//
// On top of a Manager or a Loop, [Timer] is a one-shot that can be set again and
// again, [IdleSet] times out idle connections and cache entries, and [Calendar]
// runs callbacks at dates.
//
// Write your code against [Scheduler], which Manager and Loop both implement,
// and test it with a Manager, on a [ManualClock] or under testing/synctest.
//
// Callbacks run one at a time, on the goroutine that drives. They must not
// block: one that does holds up every other timer.
//
// A pass is one call of RunExpired. It runs the timers that were due when it
// began, by deadline, and then by when they were scheduled, moved or re-armed.
// A timer added or moved during a pass waits for the next. A panic in a
// callback loses no other timer: the next call finishes the pass.
package timer
