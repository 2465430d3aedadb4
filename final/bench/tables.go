//go:build linux

package main

import (
	"slices"
	"strconv"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/timer"
)

// table is one experiment: a row for each input, a column for each entrant.
type table struct {
	name    string
	metrics []string // the names of the figures that a measure returns, with units
	cells   []cell
}

// cell is one measurement, which is made in a process of its own.
type cell struct {
	row, entrant string
	timers       int   // the row's size, if the row is one of a series by size
	without      *part // if not nil, it is measured with this taken out of the library
	measure      func() []float64
}

func key(table, row, entrant string) string { return table + "/" + row + "/" + entrant }

type experiment func(entrant string, p pattern, timers int) []float64

const thousand, million = 1000, 1_000_000

func count(n int) string {
	if n < thousand {
		return strconv.Itoa(n)
	}
	return count(n/thousand) + "," + strconv.Itoa(thousand + n%thousand)[1:]
}

// size returns the number of timers to use for a row, cut down under -smoke.
func size(n int) int { return max(scaled(n), 10) }

func (t *table) add(row, entrant string, measure func() []float64) *cell {
	t.cells = append(t.cells, cell{row: row, entrant: entrant, measure: measure})
	return &t.cells[len(t.cells)-1]
}

func (t *table) bySize(e experiment, sizes []int, entrants ...string) *table {
	for _, n := range sizes {
		for _, name := range entrants {
			t.add(count(n), name, func() []float64 { return e(name, random, size(n)) }).timers = n
		}
	}
	return t
}

func (t *table) byPattern(e experiment, entrants ...string) *table {
	for _, p := range patterns {
		for _, n := range []int{thousand, million} {
			for _, name := range entrants {
				t.add(count(n)+" "+p.name, name, func() []float64 { return e(name, p, size(n)) })
			}
		}
	}
	return t
}

func newTable(name string, metrics ...string) *table { return &table{name: name, metrics: metrics} }

func allTables() []*table {
	var (
		sizes    = []int{thousand, 10 * thousand, 100 * thousand, million}
		ends     = []int{thousand, million}
		huge     = []int{10 * million}
		locked   = []string{nameLoop, nameManager, nameTime}
		unlocked = []string{nameQueue, nameLibev, nameList, nameTree, nameSylar}
		all      = slices.Concat(locked, unlocked)
	)
	return []*table{
		latenessTable(),
		newTable("beat", "µs").bySize(beat, []int{million}, locked...),
		newTable("churn", "ns").bySize(churn, sizes, all...).
			bySize(churn, huge, nameLoop, nameQueue, nameLibev).
			byPattern(churn, nameLoop, nameTime, nameQueue, nameLibev),
		newTable("contended", "ns").bySize(churnTwice, ends, locked...),
		newTable("move", "ns").bySize(move, sizes, all...).
			bySize(move, huge, nameLoop, nameQueue, nameLibev).
			byPattern(move, nameQueue, nameLibev),
		newTable("expire", "ns").bySize(expire, sizes, unlocked...).
			bySize(expire, huge, nameQueue).
			byPattern(expire, nameQueue, nameLibev),
		newTable("lifetime", "CPU ns").bySize(lifetime, sizes, locked...),
		newTable("memory", "bytes", "allocations").
			bySize(memory, ends, nameLoop, nameQueue, nameTime, nameList, nameTree, nameSylar).
			bySize(memory, huge, nameLoop),
		callsTable(ends),
		tasksTable(),
		partsTable(),
	}
}

func latenessTable() *table {
	t := newTable("lateness", "median µs", "p99 µs")
	for _, l := range loads {
		for _, name := range []string{nameLoop, nameSpin, nameTimerfd, nameManager, nameTime} {
			t.add(l.name, name, func() []float64 { return chain(name, l) })
		}
	}
	return t
}

func callsTable(sizes []int) *table {
	t := newTable("calls", "ns")
	row := func(call string, n int) string { return call + "; " + count(n) }
	for _, c := range calls {
		for _, n := range sizes {
			for _, name := range []string{nameLoop, nameManager, nameTime} {
				if name != nameTime || c.standard != nil {
					t.add(row(c.name, n), name, func() []float64 { return c.measure(name, size(n)) })
				}
			}
		}
	}
	for _, n := range sizes {
		const runs, handsOff = "Next, RunExpired: a tick", "Next, AppendExpired: a tick"
		t.add(row(runs, n), nameManager, func() []float64 { return tickManager(size(n), (*timer.Manager).RunExpired) })
		t.add(row(runs, n), nameQueue, func() []float64 { return tickQueue(size(n)) })
		t.add(row(handsOff, n), nameManager, func() []float64 { return tickManager(size(n), handOff()) })
	}
	return t
}

func tasksTable() *table {
	t := newTable("tasks", "ns")
	t.add("RunInLoop on the loop", nameLoop, postInline)
	for _, name := range []string{nameLoop, "goroutines"} {
		queue, run := (*eventloop.Loop).QueueInLoop, (*eventloop.Loop).RunInLoop
		t.add("RunInLoop from outside, a stream", name, func() []float64 { return postStream(worker(name, run)) })
		t.add("QueueInLoop from outside, a stream", name, func() []float64 { return postStream(worker(name, queue)) })
		t.add("RunInLoop from outside, and wait", name, func() []float64 { return postAndWait(worker(name, run)) })
		for _, n := range []int{2, 400} {
			t.add("Watch: an event among "+count(n)+" pipes", name, func() []float64 { return relay(name, n) })
		}
	}
	return t
}
