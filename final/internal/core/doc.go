// Package core is the scheduling logic behind timer.Queue, timer.Manager and
// eventloop.Loop. The design is muduo's timer queue, with sylar's lock and
// wake-up around it.
//
//	add, cancel, move
//	       │ ID (slot, seq)
//	       ▼
//	     slab ─▶ journal ─ settle ─┬─ far off ─▶ wheel
//	                               │               │ refile
//	                               │               ▼
//	                               └─ near ─▶ heap and lane ─ claim ─▶ callback
//
// The heap is muduo's ordered set, keyed by (deadline, seq), and the slab is its
// active set. The canceling set has shrunk to a state of the timer: a node's seq
// is 0 unless it is pending. The other three parts are there for speed alone, and
// never decide when a timer runs, or in what order.
//
// Read slab.go, heap.go, queue.go and pass.go first, then scheduler.go.
//
// There is one race to understand. A run is claimed under the lock and its
// callback is called outside it, so by the time the callback returns, anyone
// may have moved the timer, cancelled it or reused its slot. So finish looks the
// timer up again by its ID, and frees it only if it is there and not pending.
package core
