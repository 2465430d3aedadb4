package locktest

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// Tests are stuck if no goroutine has moved in this many looks, which take two
// seconds. On a busy machine they take longer, so that is not taken for a hang.
const (
	looks        = 40
	betweenLooks = 50 * time.Millisecond
)

// StopEarly is for the init of tests whose code has locks, or sleeps in a poller. One
// mistake there would fail or hang every later test. So the run stops at the first
// failure, unless it is given -failfast=false, and a hang ends with its likely cause.
func StopEarly() {
	testing.Init()
	if err := flag.Set("test.failfast", "true"); err != nil {
		panic(err)
	}
	go watch()
}

func watch() {
	var before []goroutine
	same := 0
	for {
		now := otherGoroutines()
		if slices.Equal(before, now) && !slices.ContainsFunc(now, goroutine.busy) {
			same++
		} else {
			before = now
			same = 0
		}
		if same >= looks {
			if why := diagnose(now); why != "" {
				name, where := runningTest(now)
				fmt.Printf("--- FAIL: %s is stuck %s\n    %s\n", name, where, strings.ReplaceAll(why, "\n", "\n    "))
				os.Exit(1)
			}
		}
		time.Sleep(betweenLooks)
	}
}

const wakeRule = "The rule: whoever gives a loop work, or tells it to stop, must then end its sleep."

// diagnose says why goroutines that stand still will never move, or returns "".
func diagnose(all []goroutine) string {
	if slices.ContainsFunc(all, goroutine.waitsForLock) {
		where := ""
		for _, g := range all {
			if calls := g.calls(); g.waitsForLock() && len(calls) > 0 {
				where = "\n  in " + strings.Join(calls[:min(len(calls), 3)], "\n  in ")
				break
			}
		}
		return "A goroutine waits for a lock that is never released:" + where + "\n" + unlockRule +
			"\nAnd no lock is held across a callback, or across a call that takes it again."
	}
	waitsForTime := func(g goroutine) bool { return g.is("sleep") }
	if slices.ContainsFunc(all, goroutine.polls) && !slices.ContainsFunc(all, waitsForTime) {
		return "The loop sleeps in Poll while the test waits for it, and nothing wakes it.\n" + wakeRule +
			"\nAnd a loop looks for work, and sets its alarm, before every sleep."
	}
	return ""
}

// runningTest returns the test's name, and the line at which it waits.
func runningTest(all []goroutine) (name, where string) {
	for _, g := range all {
		calls := slices.DeleteFunc(g.calls(), func(call string) bool { return strings.HasPrefix(call, "check.") })
		if len(calls) == 0 || !strings.Contains(string(g), "testing.tRunner(") {
			continue
		}
		if name == "" { // A test comes before its subtests.
			_, name, _ = strings.Cut(strings.Fields(calls[len(calls)-1])[0], ".")
		}
		inTest := slices.IndexFunc(calls, func(call string) bool { return strings.Contains(call, "_test.go:") })
		where = strings.Fields(calls[max(inTest, 0)])[1]
	}
	return name, where
}
