// Package core is the scheduling logic behind timer.Queue, timer.Manager and
// eventloop.Loop. The design is muduo's timer queue, with sylar's lock and
// wake-up around it.
//
//	         far off                       near              running
//	add ─▶ wheel buckets ─ refile ─▶ heap by (when, seq) ─▶ callback
//	       unordered, O(1)           exact order             no lock held
//	            │                          │
//	            └───── slot numbers ───────┘
//	                        ▼
//	ID (seq, slot) ─────▶ slab of nodes
//
// The heap is muduo's ordered set, the slab is its active set, and a node's
// place field does the work of its canceling set. The wheel only parks timers
// until they are near: it never decides when one runs, or in what order.
//
// There is one race to understand. A run is claimed under the lock and its
// callback is called outside it, so by the time the callback returns, anyone
// may have moved the timer, cancelled it or reused its slot. Every such change
// replaces the node's seq or id, and [Queue.finish] compares them before it
// touches anything.
package core
