// Package core is the scheduling logic behind timer.Queue, timer.Manager and
// eventloop.Loop. The design is muduo's timer queue, with sylar's lock and
// wake-up around it. Each layer calls only the one below it:
//
//	Manager, Loop   sleep and wake               in timer and eventloop
//	Scheduler       the lock and the clock       scheduler.go, drive.go, plan.go
//	Queue           timers and their states      queue.go, pass.go, slab.go
//	orderedSet      which timer is the earliest  ordered.go
//	  far off: wheel ─ refile ─▶ near: heap and lane
//
// A pass runs the timers that were due when it began, one at a time. The Queue
// offers it as steps, in pass.go, and the Scheduler takes them, in drive.go:
//
//	lock ─ begin ─▶ next ─ claimed ─▶ unlock ─ call ─ lock ─ finish ─┐
//	                 ▲ └── passDone ─▶ unlock                        │
//	                 └───────────────────────────────────────────────┘
//
// There is one race to understand. A run is claimed under the lock and its
// callback is called outside it, so by the time the callback returns, anyone
// may have moved the timer, cancelled it or reused its slot. So finish looks the
// timer up again by its ID, and frees it only if it is just as claim left it.
//
// The wheel and the lane are there for speed alone, and never decide when a
// timer runs, or in what order. final/lessons/13-library is a guide to these files.
package core
