package main

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

const beat = 2 * time.Millisecond

// script is the story as it goes when nothing is late.
var script = timeline{
	{beat, "tick 1 of a 2ms repeater"},
	{beat * 3 / 2, `the socket has "hello", so its timeout is cancelled: true`},
	{beat * 2, "tick 2 of a 2ms repeater"},
	{beat * 5 / 2, "a call from another goroutine moves a timer from 1h to 2ms: true"},
	{beat * 3, "tick 3, and the repeater stops itself"},
	{beat * 7 / 2, "the moved timer fires"},
}

func TestOnAManagerTheStoryLacksOnlyTheSocket(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		got, err := storyOnManager(beat)
		if err != nil {
			t.Fatal(err)
		}
		want := slices.Delete(slices.Clone(script), 1, 2)
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(event{})); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestOnTheKernelEverythingHappensOnceAndNothingEarly(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux")
	}
	got, err := storyOnLoop(beat)
	if err != nil || len(got) != len(script) {
		t.Fatalf("got %v, after:\n%vwant:\n%v", err, got, script)
	}
	for _, want := range script {
		if !slices.ContainsFunc(got, func(e event) bool { return e.what == want.what && e.at >= want.at }) {
			t.Errorf("%q is missing, or came before %v:\n%v", want.what, want.at, got)
		}
	}
}

func TestChainMeasuresEachTimerFromItsOwnDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var extra time.Duration
		result := make(chan []time.Duration)
		chain(3*delay, func(fn func()) {
			extra += 10
			time.AfterFunc(delay+extra, fn)
		}, func(late []time.Duration) { result <- late })
		if diff := cmp.Diff([]time.Duration{10, 20, 30}, <-result); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestNoContenderIsEarly(t *testing.T) {
	contenders := elsewhere
	if runtime.GOOS == "linux" {
		contenders = slices.Concat(onLinux, elsewhere)
	}
	for _, c := range contenders {
		if late, err := c.run(beat); err != nil || len(late) == 0 || slices.Min(late) < 0 {
			t.Errorf("%s: lateness %v, %v", c.name, late, err)
		}
	}
}

func TestTheTourShowsWhatThisOSCan(t *testing.T) {
	var out strings.Builder
	if err := tour(&out, beat, beat); err != nil {
		t.Fatal(err)
	}
	linux := runtime.GOOS == "linux"
	for text, want := range map[string]bool{
		"the moved timer fires": true, "time.AfterFunc": true, "99th percentile": true,
		"the socket has": linux, "Loop, spinning": linux, needsLinux: !linux, "Manager": !linux,
	} {
		if strings.Contains(out.String(), text) != want {
			t.Errorf("%q shown: %t, want %t, in:\n%s", text, !want, want, &out)
		}
	}
}
