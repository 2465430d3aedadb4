//go:build linux

package main

import "fmt"

// target is a goal for the library: how many times lower than a rival's figure
// ours should be, in the same run.
type target struct {
	work         string
	table, row   string
	metric       int
	ours, theirs string
	ratio        float64
}

var targets = []target{
	{"Lateness of chained 200 µs timers, median", "lateness", "idle", 0, nameLoop, nameTime, 20},
	{"The same, p99", "lateness", "idle", 1, nameLoop, nameTime, 8},
	{"The same, median, `WithSpin`", "lateness", "idle", 0, nameSpin, nameTimerfd, 20},
	{"Cancel and add, 1,000 pending", "churn", "1,000", 0, nameLoop, nameTime, 4},
	{"Cancel and add, 1,000,000 pending", "churn", "1,000,000", 0, nameLoop, nameTime, 2},
	{"The same from two goroutines, 1,000", "contended", "1,000", 0, nameLoop, nameTime, 2},
	{"The same from two goroutines, 1,000,000", "contended", "1,000,000", 0, nameLoop, nameTime, 1.2},
	{"Reset, 1,000 pending", "move", "1,000", 0, nameLoop, nameTime, 1.2},
	{"Reset, 1,000,000 pending", "move", "1,000,000", 0, nameLoop, nameTime, 2},
	{"CPU from add to callback, 10,000", "lifetime", "10,000", 0, nameLoop, nameTime, 2},
	{"CPU from add to callback, 1,000,000", "lifetime", "1,000,000", 0, nameLoop, nameTime, 10},
	{"Worst beat while 1,000,000 old deadlines pass", "beat", "1,000,000", 0, nameLoop, nameTime, 20},
	{"Heap a timer, handle included", "memory", "1,000,000", 0, nameLoop, nameTime, 2},
	{"Cancel and add, 1,000 pending", "churn", "1,000", 0, nameQueue, nameLibev, 1},
	{"Cancel and add, 1,000,000 pending", "churn", "1,000,000", 0, nameQueue, nameLibev, 1.5},
	{"Move, 1,000,000 pending", "move", "1,000,000", 0, nameQueue, nameLibev, 2},
	{"Expire, 1,000,000 pending", "expire", "1,000,000", 0, nameQueue, nameLibev, 3},
}

// targetTable scores the targets that r has figures for.
func targetTable(r results) string {
	rows := [][]string{{"Work", "Ours", "Against", "Times better", "Target", "Met"}}
	for _, t := range targets {
		ours, theirs := r.figures(key(t.table, t.row, t.ours), t.metric), r.figures(key(t.table, t.row, t.theirs), t.metric)
		if ours == nil || theirs == nil {
			continue
		}
		ratio, met := quantile(theirs, 0.5)/quantile(ours, 0.5), "yes"
		if ratio < t.ratio {
			met = "**no**"
		}
		rows = append(rows, []string{t.work, t.ours, t.theirs, figure(ratio), fmt.Sprint(t.ratio), met})
	}
	return markdown(rows)
}
