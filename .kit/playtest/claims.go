package playtest

import (
	"regexp"
	"slices"
	"strings"

	"example.com/timerlab/.kit/trace"
)

// A claim is something that a caption can say, and the test of whether it is so.
type claim struct {
	words *regexp.Regexp
	holds func(e *evidence, blanks []string) bool
}

// says makes a claim. Each _ in words is a blank, and NAME is one for a label.
func says(words string, holds func(e *evidence, blanks []string) bool) claim {
	pattern := strings.NewReplacer("_", `(.+)`, "NAME", `(\S+(?: \(\d+\))?)`).Replace(words)
	return claim{regexp.MustCompile("^" + pattern + "$"), holds}
}

var claims = slices.Concat(aboutCalls, aboutTheAlarm, aboutRuns, aboutFaults)

// judge tests one part of a caption by the first claim that has its words.
func (e *evidence) judge(part string) (known, holds bool) {
	for _, c := range claims {
		if match := c.words.FindStringSubmatch(part); match != nil {
			return true, c.holds(e, match[1:])
		}
	}
	return false, false
}

var aboutCalls = []claim{
	says("NAME waits in _", func(e *evidence, b []string) bool { return waits(e.Boxes, b[0]) && e.holders(b[0]) == b[1] }),
	says("NAME has been cancelled, so it is dropped", func(e *evidence, b []string) bool {
		return has(e.past, trace.Cancel, b[0]) && e.holders(b[0]) == "" && !has(e.future, trace.Callback, b[0])
	}),
	says("NAME is (?:now due|due again) at _", func(e *evidence, b []string) bool { return dueAt(e.Boxes, b[0], b[1]) }),
	says("it keeps its place in _", func(e *evidence, b []string) bool {
		return b[0] == e.names(func(i int) bool { return e.Boxes[i].Holds(e.label) && e.Boxes[i].Same(e.before[i]) })
	}),
	says("it moves from _ to _", func(e *evidence, b []string) bool { return e.left(e.label) == b[0] && e.joined(e.label) == b[1] }),
	says("NAME leaves _", func(e *evidence, b []string) bool { return e.left(b[0]) == b[1] }),
	says("NAME is (?:in _|nowhere to be found), so it is noted in _", func(e *evidence, b []string) bool {
		return e.held(b[0]) == b[1] && e.joined(b[0]) == b[2]
	}),
	says("NAME (?:stays in _|is not found), (?:and no container changes|but there is a change in _)", func(e *evidence, b []string) bool {
		return e.held(b[0]) == b[1] && e.holders(b[0]) == b[1] && e.changed() == b[2]
	}),
	says("NAME has not been added yet, so there is nothing to _", func(e *evidence, b []string) bool {
		return !slices.ContainsFunc(e.run[:e.index], func(m *evidence) bool { return m.Kind == trace.Add && m.label == b[0] })
	}),
	says("nothing holds NAME's object any more, so it is collected", func(e *evidence, b []string) bool {
		return has(e.past, drop, b[0]) && !has(e.future, trace.Callback, b[0])
	}),
	says("the worker only leaves a function for the loop to run", func(e *evidence, _ []string) bool {
		return e.holders(e.Event()) == "pendingFunctors" && waits(e.Boxes, e.label) == waits(e.before, e.label)
	}),
	says("(?:Cancel|Refresh|Reset) returns false", func(e *evidence, _ []string) bool { return e.changed() == "" }),
	says("Cancel returns true", func(e *evidence, _ []string) bool { return !waits(e.Boxes, e.label) }),
}

var aboutTheAlarm = []claim{
	says("the thread has been busy for _", func(e *evidence, b []string) bool {
		return slices.ContainsFunc(e.log.stretches, func(s stretch) bool { return s.to == e.At && trace.Time(s.to-s.from) == b[0] })
	}),
	says("the _ was due at _", func(e *evidence, b []string) bool { return e.setFor(b[1]) && e.next < e.At }),
	says("the _ moves to _", func(e *evidence, b []string) bool { return e.setFor(b[1]) && e.alarmMoved() }),
	says("the _ stays at _", func(e *evidence, b []string) bool { return e.setFor(b[1]) && !e.alarmMoved() }),
	says("the _ is set for _", func(e *evidence, b []string) bool { return e.setFor(b[1]) }),
	says("the _ is off", func(e *evidence, _ []string) bool { return !e.set }),
	says("the loop is just about to set the alarm", func(e *evidence, _ []string) bool { return e.Kind == trace.Pause }),
}

var aboutRuns = []claim{
	says("NAME runs on time", func(e *evidence, b []string) bool {
		c, ok := e.running(b[0])
		return ok && c.at == c.due
	}),
	says("NAME runs _ early", func(e *evidence, b []string) bool {
		c, ok := e.running(b[0])
		return ok && trace.Time(c.due-c.at) == b[1]
	}),
	says("NAME runs _ late(, at the first chance)?", func(e *evidence, b []string) bool {
		c, ok := e.running(b[0])
		return ok && trace.Time(c.at-c.due) == b[1] && e.sleptPast(c) == (b[2] == "")
	}),
	says("NAME is skipped, _", func(e *evidence, b []string) bool {
		cancelled := has(e.past, trace.Cancel, b[0])
		dropped := has(e.past, drop, b[0])
		reasons := map[string]bool{
			"because it was cancelled":                  cancelled,
			"because its object is gone":                dropped,
			"after a cancel and the loss of its object": cancelled && dropped,
			"for no reason":                             !cancelled && !dropped,
		}
		return reasons[b[1]] && !has(e.callbacks(), trace.Callback, b[0])
	}),
	says("the _ is over", func(e *evidence, _ []string) bool { return !e.awake }),
	says("nothing (is due|runs)", func(e *evidence, b []string) bool {
		return len(e.callbacks()) == 0 && e.anyDue() == (b[0] == "runs")
	}),
	says("NAME is (not put back|no longer waiting)", func(e *evidence, b []string) bool {
		return !waits(e.Boxes, b[0]) && e.wasPutBack(b[0]) == (b[1] == "no longer waiting")
	}),
}

var aboutFaults = []claim{
	says("its deadline is _, and not _", func(e *evidence, b []string) bool {
		asked := func(c call) bool { return c.kind == trace.Add && c.label == e.label && trace.Time(c.due) == b[1] }
		return dueAt(e.Boxes, e.label, b[0]) && slices.ContainsFunc(e.past, asked)
	}),
	says("NAME runs, although it was cancelled", func(e *evidence, b []string) bool {
		_, ok := e.running(b[0])
		return ok && has(e.past, trace.Cancel, b[0])
	}),
	says("NAME runs again, although it is a one-shot", func(e *evidence, b []string) bool {
		_, ok := e.running(b[0])
		return ok && e.log.timers[b[0]].Every == 0 && has(e.past[:len(e.past)-1], trace.Callback, b[0])
	}),
	says("NAME runs, although the thread has not been woken", func(e *evidence, b []string) bool {
		_, ok := e.running(b[0])
		return ok && !e.awake
	}),
	says("NAME is waiting, although _", func(e *evidence, b []string) bool {
		hadTurn := func(m *evidence) bool { return m.label == b[0] && (m.Kind == trace.Callback || m.Kind == trace.Skip) }
		reasons := map[string]bool{
			"it was cancelled":   has(e.past, trace.Cancel, b[0]),
			"its object is gone": has(e.past, drop, b[0]),
			"its turn is over":   slices.ContainsFunc(e.run[:e.index], hadTurn),
		}
		return waits(e.Boxes, b[0]) && reasons[b[1]]
	}),
	says("NAME is not waiting anywhere: it is lost", func(e *evidence, b []string) bool {
		return !waits(e.Boxes, b[0]) && !has(e.future, trace.Callback, b[0])
	}),
	says("NAME is due at _, but the _ is off", func(e *evidence, b []string) bool { return dueAt(e.Boxes, b[0], b[1]) && !e.set }),
	says("NAME is due at _, before the _", func(e *evidence, b []string) bool {
		due, _ := deadline(e.Boxes, b[0])
		return dueAt(e.Boxes, b[0], b[1]) && e.set && due < e.next
	}),
	says("the cancel is lost", func(e *evidence, _ []string) bool {
		waitsLater := func(m *evidence) bool { return waits(m.Boxes, e.label) }
		return has(e.future, trace.Callback, e.label) || slices.ContainsFunc(e.run[e.index:], waitsLater)
	}),
}
