// Package core is the scheduling logic behind timer.Queue, timer.Manager and
// eventloop.Loop. The design is muduo's timer queue, with sylar's lock and
// wake-up around it. Each layer calls only the one below it:
//
//	Manager, Loop   sleep and wake               in timer and eventloop
//	Scheduler       the lock and the clock       scheduler.go, drive.go, plan.go
//	Queue           timers and their states      queue.go, pass.go, slab.go
//	orderedSet      which timer is the earliest  ordered.go, and its containers
//
// The driver is the goroutine that runs the callbacks. A pass runs the timers that
// were due when it began, one at a time. One that is set meanwhile, even for the
// past, is held for the next. The Queue offers a pass as steps, in pass.go, and
// the Scheduler takes them, in drive.go:
//
//	lock ─ begin ─▶ next ─ claimed ─▶ unlock ─ call ─ lock ─ finish ─┐
//	                 ▲ ├── refiled ─▶ unlock ─ lock ─────────────────┤
//	                 │ └── passDone ─▶ unlock                        │
//	                 └───────────────────────────────────────────────┘
//
// The orderedSet puts off sorting a timer until it is nearly due. To refile is to
// catch up on a little of that. It never changes when a timer runs, or in what order.
//
// There are two races to understand. A run is claimed under the lock and its
// callback is called outside it, so by the time the callback returns, anyone may
// have moved the timer, cancelled it or reused its slot. So finish looks the timer
// up again by its ID, and frees a one-shot only if nobody has moved it. The other
// is between a new timer and a driver that is going to sleep: see plan.go.
//
// The other files can wait for a second reading. For the Queue, extra.go has what
// few timers need, and slack.go lets timers share a wake-up. For the Scheduler,
// host.go is the way in for what is built on it, chore.go and pace.go keep up
// with a backlog, stats.go measures one, and bubble.go is for testing/synctest.
//
// final/lessons/13-library is a guide to the parts that are there for speed.
package core
