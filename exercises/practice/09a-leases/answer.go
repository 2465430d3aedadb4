// Package leases keeps track of who holds something, and until when.
package leases

import (
	"cmp"
	"math"
	"sync"
	"time"

	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step05-set-and-active/tree"
)

// A Table holds leases. Any goroutine may use it, and its leases.
type Table struct {
	clock clock.Clock

	mu      sync.Locker
	leases  *tree.Set[*Lease] // guarded by mu
	granted int64             // guarded by mu
}

// A Lease is due one period after its start.
type Lease struct {
	table    *Table
	holder   string
	start    timestamp.Timestamp
	sequence int64
	period   time.Duration // guarded by table.mu
}

// New returns an empty table.
func New(c clock.Clock, mu sync.Locker) *Table {
	return &Table{clock: c, mu: mu, leases: tree.New(func(a, b *Lease) int {
		return cmp.Or(cmp.Compare(a.start.Add(a.period), b.start.Add(b.period)), cmp.Compare(a.sequence, b.sequence))
	})}
}

// Grant gives holder a lease for period, from now.
func (t *Table) Grant(holder string, period time.Duration) *Lease {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.granted++
	l := &Lease{table: t, holder: holder, start: t.clock.Now(), sequence: t.granted, period: period}
	t.leases.Insert(l)
	return l
}

// Expired removes the leases that are due, and returns their holders.
func (t *Table) Expired() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	due := t.leases.TakeBefore(&Lease{start: t.clock.Now(), sequence: math.MaxInt64})
	holders := make([]string, len(due))
	for _, l := range due {
		holders = append(holders, l.holder)
	}
	return holders
}

// Extend moves the deadline by extra, and reports whether the lease was held.
func (l *Lease) Extend(extra time.Duration) bool {
	period := l.period + extra
	if period == l.period {
		return true // no need to disturb the tree
	}
	l.table.mu.Lock()
	defer l.table.mu.Unlock()
	if !l.table.leases.Delete(l) {
		return false
	}
	l.period = period
	l.table.leases.Insert(l)
	return true
}

// Revoke ends the lease, and reports whether it was held.
func (l *Lease) Revoke() bool {
	l.table.mu.Lock()
	defer l.table.mu.Unlock()
	return l.table.leases.Delete(l)
}
