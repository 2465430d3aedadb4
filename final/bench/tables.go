//go:build linux

package main

import (
	"log"
	"strconv"
	"time"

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
		sizes = []int{thousand, 10 * thousand, 100 * thousand, million}
		ends  = []int{thousand, million}
	)
	// A Manager schedules with the Loop's code, so it enters only where its driver counts.
	return []*table{
		keepAliveTable(),
		steadyTable(),
		newTable("members", "bytes").bySize(keeperMemory, []int{million}, nameIdle, nameTimer, nameReset, nameTime, nameSeen),
		echoTable(),
		latenessTable(),
		newTable("beat", "µs").bySize(beat, []int{million}, nameLoop, nameManager, nameTime),
		newTable("churn", "ns").bySize(churn, sizes, nameLoop, nameTime, nameQueue, nameLibev, nameList, nameTree).
			bySize(churn, ends, nameSylar).
			byPattern(churn, nameLoop, nameTime, nameQueue, nameLibev),
		newTable("contended", "ns").bySize(churnTwice, ends, nameLoop, nameTime),
		newTable("move", "ns").bySize(move, sizes, nameLoop, nameTimer, nameTime, nameQueue, nameLibev).
			byPattern(move, nameQueue, nameLibev),
		newTable("expire", "ns").bySize(expire, sizes, nameQueue, nameLibev, nameList, nameTree).
			bySize(expire, ends, nameSylar).
			byPattern(expire, nameQueue, nameLibev),
		newTable("lifetime", "CPU ns").bySize(lifetime, []int{10 * thousand, million}, nameLoop, nameTimer, nameManager, nameAuto, nameTime),
		newTable("memory", "bytes", "allocations").bySize(memory, ends, nameLoop, nameTime, nameTree),
		callsTable(),
		crowdCallsTable(),
		tasksTable(),
		partsTable(),
	}
}

// crowd is a number of clients, and the timeout that they share.
type crowd struct {
	clients int
	timeout time.Duration
}

func (c crowd) String() string { return count(c.clients) + "; " + c.timeout.String() }

const twice = "; two goroutines"

func keepAliveTable() *table {
	t := newTable("keepalive", "ns")
	few, many := crowd{thousand, 10 * time.Second}, crowd{million, 10 * time.Second}
	for _, c := range []crowd{few, {30 * thousand, 2 * time.Second}, {250 * thousand, 45 * time.Second}, many} {
		for _, name := range []string{nameIdle, nameTimer, nameReset, nameTime, nameSeen, nameLibev} {
			t.add(c.String(), name, func() []float64 { return keepAlive(name, size(c.clients), c.timeout, 1) })
		}
	}
	for _, c := range []crowd{few, many} {
		for _, name := range []string{nameIdle, nameTimer, nameReset, nameTime, nameSeen} {
			t.add(c.String()+twice, name, func() []float64 { return keepAlive(name, size(c.clients), c.timeout, 2) })
		}
	}
	return t
}

func steadyTable() *table {
	t := newTable("steady", "CPU ns")
	for _, c := range []crowd{{20 * thousand, 200 * time.Millisecond}, {500 * thousand, time.Second}} {
		for _, name := range []string{nameIdle, nameTimer, nameReset, nameTime, nameSeen} {
			t.add(c.String(), name, func() []float64 { return steady(name, size(c.clients), c.timeout) })
		}
	}
	return t
}

func echoTable() *table {
	t := newTable("echo", "CPU ns a message", "bytes a connection")
	for _, name := range []string{nameNone, nameDeadline, nameTime, nameIdle} {
		t.add(count(echoConnections), name, func() []float64 { return echo(name) })
	}
	return t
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

func callsTable() *table {
	const n = thousand
	t := newTable("calls", "ns")
	for _, c := range calls {
		t.add(c.name, nameLoop, func() []float64 { return c.measure(nameLoop, size(n)) })
		if c.standard != nil {
			t.add(c.name, nameTime, func() []float64 { return c.measure(nameTime, size(n)) })
		}
	}
	const runs, handsOff = "Next, RunExpired: a tick", "Next, AppendExpired: a tick"
	t.add(runs, nameManager, func() []float64 { return tickManager(size(n), (*timer.Manager).RunExpired) })
	t.add(runs, nameQueue, func() []float64 { return tickQueue(size(n)) })
	t.add(handsOff, nameManager, func() []float64 { return tickManager(size(n), handOff()) })
	return t
}

// crowdCallsTable times the calls whose cost depends on how many there are.
func crowdCallsTable() *table {
	t := newTable("crowds", "ns")
	for _, n := range []int{300, 300 * thousand} {
		for _, name := range []string{nameLoop, nameTime} {
			for _, c := range crowdCalls {
				t.add(c.name+"; "+count(n), name, func() []float64 { return c.measure(name, size(n)) })
			}
			t.add("StopAll, a member; "+count(n), name, func() []float64 { return stopAll(name, size(n)) })
		}
		t.add("a run of a Daily series; "+count(n), nameManager, func() []float64 { return runSeries(size(n)) })
	}
	return t
}

const postAndWaitRow = "Post, and wait"

func tasksTable() *table {
	t := newTable("tasks", "ns")
	for _, name := range []string{nameLoop, nameGoroutines} {
		t.add("Post, a stream", name, func() []float64 { return postStream(worker(name)) })
		t.add(postAndWaitRow, name, func() []float64 { return postAndWait(worker(name)) })
		for _, n := range []int{2, 400} {
			t.add("Watch: an event among "+count(n)+" pipes", name, func() []float64 { return relay(name, n) })
		}
	}
	t.add(postAndWaitRow+", with a descriptor watched", nameLoop, postToWatcher)
	t.add("RunInLoop on the loop", nameLoop, runInline)
	t.add("RunInLoop from outside, a stream", nameLoop, func() []float64 {
		loop := runningLoop()
		return postStream(func(fn func()) {
			if !loop.RunInLoop(fn) {
				log.Fatal("the loop refused a task")
			}
		})
	})
	return t
}
