package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/timerlab/.kit/playtest"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/final/lessons/10-slab-and-heap/kit/guard"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestTheScenes(t *testing.T) {
	guard.Watch(t)
	scenes := playtest.Scenes(t, step)
	check.Equal(t, "near and far", []string{
		"add A: slab=[A@20ms] level0=[20:A] alarm=20ms",
		"add B: slab=[A@20ms B@500ms] level1=[7:B]",
		"add C: slab=[A@20ms B@500ms C@30s] level2=[7:C]",
		"add N: slab=[A@20ms B@500ms C@30s N@500µs] heap=[N@500µs] alarm=500µs",
	}, playtest.Changes(scenes[0].Run))
	check.Equal(t, "a cascade", []string{
		"cascade: level2=[] level1=[14:A 28:B] alarm=4.992s",
		"cascade: level1=[28:B] level0=[8:A] alarm=5s",
		"cascade: level0=[] heap=[A@5s]",
	}, playtest.Changes(scenes[1].Run)[2:5])
	check.Equal(t, "a refresh changes only the node", []string{
		"refresh T: slab=[T@50s]",
		"cascade: level2=[12:T] alarm=49.152s",
	}, playtest.Changes(scenes[2].Run)[1:3])
	check.Equal(t, "its caption", "Refresh returns true; T is now due at 50s; it keeps its place in level2", scenes[2].Run.Moments[1].Caption)
	check.Equal(t, "an earlier deadline",
		"Reset returns true; T is now due at 500ms; it moves from level2 to level1; the alarm moves to 448ms", scenes[3].Run.Moments[1].Caption)
	check.Equal(t, "the ring's looks, and the wheel's cascades", []int{5, 2},
		[]int{strings.Count(scenes[4].String(), "  look  "), strings.Count(scenes[4].String(), "  cascade  ")})
}

func TestALateThreadStillShowsEachCascade(t *testing.T) {
	var got []string
	for _, m := range playtest.Play(t, step, "add A 5s\nstall 6s\nrun 0").Run.Moments[2:] {
		got = append(got, m.String()+": "+m.Caption)
	}
	check.Equal(t, "the stops", []string{
		"6s cascade: the cursor reaches bucket 1 of level2: A goes to level1",
		"6s cascade: the cursor reaches bucket 14 of level1: A goes to level0",
		"6s cascade: the cursor reaches bucket 8 of level0: A goes to the heap",
		"6s callback A: A runs 1s late, at the first chance",
		"6s done: the pass is over; the alarm is off",
	}, got)
}

func TestAnyScenarioGivesATruePage(t *testing.T) {
	scenes := playtest.Random(t, step, append([]string{"add NAME 5s", "reset NAME 300ms", "stall 100ms", "run 70ms"}, playtest.Moves...)...)
	for _, scene := range scenes {
		for _, m := range slices.Concat(scene.Broken.Moments, scene.Run.Moments) {
			checkFates(t, scene, m)
		}
	}
}

var fateWords = regexp.MustCompile(`of (level\d): |(\w(?: \(\d+\))?) (?:goes to (?:the )?(level\d|heap|bucket \d+)|stays there|goes (nowhere))`)

// checkFates checks that each timer of a cascade is where the caption says it went.
func checkFates(t *testing.T, scene trace.Scene, m *trace.Moment) {
	t.Helper()
	var level string
	for _, match := range fateWords.FindAllStringSubmatch(m.Caption, -1) {
		if match[1] != "" {
			level = match[1]
			continue
		}
		label, place := match[2], cmp.Or(match[3], match[4], level)
		isThere := func(box trace.Box) bool {
			return slices.ContainsFunc(box.Items, func(item trace.Item) bool {
				return item.Label == label && (place == box.Name || box.Name == level && place == fmt.Sprint("bucket ", item.Place.Index))
			})
		}
		if !slices.ContainsFunc(m.Boxes, isThere) {
			t.Fatalf("at %v, it is not true that %s, in:\n%s", m, match[0], scene)
		}
	}
}
