// Step 01 shows two ways for a deadline to go wrong, and a Timestamp that
// avoids both.
package main

import (
	"time"

	"example.com/timerlab/.kit/demo"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/timestamp"
)

func main() { demo.Main(setTheClock, overflow, forms) }

func setTheClock(p *demo.Printer) error {
	p.Title("Somebody sets the clock")
	p.Linef("A deadline is 1s away. The date is changed 100ms later. How long is the wait?")
	p.Linef("%-16s %12s %17s", "the date is", "wall clock", "monotonic clock")
	for _, change := range []struct {
		name string
		jump time.Duration
	}{{"left alone", 0}, {"set back 10s", -10 * time.Second}, {"set forward 1h", time.Hour}} {
		p.Linef("%-16s %12v %17v", change.name, wait(change.jump, true), wait(change.jump, false))
	}
	return nil
}

// wait returns how much time really passes before a deadline of one second is
// reached, on the wall clock or on the steady clock beneath it.
func wait(jump time.Duration, useWall bool) time.Duration {
	steady := clock.NewManual()
	wall := clock.NewWall(steady)
	var c clock.Clock = steady
	if useWall {
		c = wall
	}
	deadline := c.Now().Add(time.Second)
	steady.Advance(100 * time.Millisecond)
	wall.Jump(jump)
	for c.Now() < deadline {
		steady.Advance(100 * time.Millisecond)
	}
	return steady.Elapsed()
}

func overflow(p *demo.Printer) error {
	p.Title("A very long delay")
	now := clock.Start
	seconds := int64(1e13)
	p.Linef("%-22s %21s   %s", "1e13 seconds from now", "microseconds", "already due?")
	show := func(how string, deadline timestamp.Timestamp) {
		p.Linef("%-22s %21d   %v", how, int64(deadline), deadline <= now)
	}
	show("with plain +", now+timestamp.Timestamp(seconds*1_000_000))
	show("with AddSeconds", now.AddSeconds(float64(seconds)))
	return nil
}

func forms(p *demo.Printer) error {
	p.Title("Using a Timestamp")
	t := clock.Start.Add(1500 * time.Millisecond)
	var unset timestamp.Timestamp
	p.Linef("String            %v", t)
	p.Linef("Formatted(true)   %v", t.Formatted(true))
	p.Linef("Formatted(false)  %v", t.Formatted(false))
	p.Linef("Sub(clock.Start)  %v", t.Sub(clock.Start))
	p.Linef("the zero value    %v", unset)

	begin := timestamp.Now()
	time.Sleep(10 * time.Millisecond)
	p.Linef("a real 10ms sleep %s", demo.About(timestamp.Now().Sub(begin)))
	return nil
}
