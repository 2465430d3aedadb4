// Package handles lets a caller refer to a timer without holding it.
package handles

import "example.com/timerlab/step02-timer/timer"

// A Handle names a timer in a table.
type Handle int64

// A Table holds timers by handle.
type Table struct {
	timers map[Handle]*timer.Timer
}

// New returns an empty table.
func New() *Table {
	return &Table{timers: map[Handle]*timer.Timer{}}
}

// Add puts t in the table, and returns its handle.
func (tab *Table) Add(t *timer.Timer) Handle {
	h := Handle(t.Sequence())
	tab.timers[h] = t
	return h
}

// Find returns the timer that h names, or nil.
func (tab *Table) Find(h Handle) *timer.Timer { return tab.timers[h] }

// Cancel takes out the timer that h names, and reports whether there was one.
func (tab *Table) Cancel(h Handle) bool {
	_, found := tab.timers[h]
	delete(tab.timers, h)
	return found
}
