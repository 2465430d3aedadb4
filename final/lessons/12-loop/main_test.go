package main

import (
	"runtime"
	"testing"

	"example.com/timerlab/.kit/locktest"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func init() { locktest.StopEarly() }

var small = size{samples: 1, fired: 10, few: 10, many: 100, calls: 30_000}

func TestThreeShortTimersAreMeasured(t *testing.T) {
	check.Prints(t, small.shortTimers, "lateness of a 100µs timer ~ ~", "lateness of a 900µs timer ~ ~", "lateness of a 1.5ms timer ~ ~")
}

func TestThreeLibrariesAreMeasured(t *testing.T) {
	cpu := "CPU for a timer, at 10000 a second ~ ~ ~"
	if runtime.GOOS != "linux" {
		cpu = "CPU for a timer, at 10000 a second needs Linux needs Linux needs Linux"
	}
	check.Prints(t, small.threeLibraries, "package time this loop final/", "lateness of a 200µs timer ~ ~ ~",
		cpu, "cancel and add, 10 pending ~ ~ ~", "cancel and add, 100 pending ~ ~ ~")
}
