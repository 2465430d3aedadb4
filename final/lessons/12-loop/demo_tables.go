package main

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	"example.com/timerlab/.kit/demo"
)

// A size says how much the tables measure. The demo's test uses a small one.
type size struct {
	samples   int // of lateness
	fired     int // for the CPU time
	few, many int // timers pending
	calls     int // to cancel and add
}

var fullSize = size{samples: 51, fired: 2_500, few: 1_000, many: 1_000_000, calls: 1_000_000}

// A row is one thing to measure of each library.
type row struct {
	label   string
	measure func(library) (time.Duration, error)
}

// printRows prints a column for each of the first libraries that has a name.
func printRows(p *demo.Printer, names []string, rows ...row) error {
	const label, cell = "%-36s", "%14s"
	line := fmt.Sprintf(label, "")
	for _, name := range names {
		line += fmt.Sprintf(cell, name)
	}
	p.Linef("%s", line)
	return withLibraries(func(libraries []library) error {
		for _, r := range rows {
			line := fmt.Sprintf(label, r.label)
			for _, l := range libraries[:len(names)] {
				figure, err := r.measure(l)
				switch {
				case errors.Is(err, demo.ErrNeedsLinux):
					line += fmt.Sprintf(cell, "needs Linux")
				case err != nil:
					return err
				default:
					line += fmt.Sprintf(cell, demo.About(figure))
				}
			}
			p.Linef("%s", line)
		}
		return nil
	})
}

func (s size) lateness(delay time.Duration) row {
	return row{fmt.Sprintf("lateness of a %v timer", delay), func(l library) (time.Duration, error) {
		return l.lateness(delay, s.samples)
	}}
}

func (s size) churn(pending int) row {
	return row{fmt.Sprintf("cancel and add, %d pending", pending), func(l library) (time.Duration, error) {
		return l.churn(pending, s.calls), nil
	}}
}

const us = time.Microsecond

func (s size) shortTimers(p *demo.Printer) error {
	p.Title("Three short timers")
	if runtime.GOOS != "linux" {
		return demo.ErrNeedsLinux
	}
	return printRows(p, []string{"package time", "this loop"}, s.lateness(100*us), s.lateness(900*us), s.lateness(1500*us))
}

func (s size) threeLibraries(p *demo.Printer) error {
	p.Title("Three libraries")
	if runtime.GOOS != "linux" {
		p.Linef("With no timerfd, all three sleep by package time, and are as late as that is.")
	}
	// The CPU time comes before the million timers, whose garbage would count in it.
	cpu := row{"CPU for a timer, at 10000 a second", func(l library) (time.Duration, error) { return l.cpuPerTimer(s.fired) }}
	return printRows(p, []string{"package time", "this loop", "final/"}, s.lateness(200*us), cpu, s.churn(s.few), s.churn(s.many))
}
