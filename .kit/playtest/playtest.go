// Package playtest holds the rules that every demo built on package play must keep.
// A page is true if its boxes show what the queue held, and its captions say what
// the queue did.
package playtest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/timerlab/.kit/play"
	"example.com/timerlab/.kit/scenario"
	"example.com/timerlab/.kit/trace"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// Scenes plays the step's scenes, and checks that their pages are true.
func Scenes(t *testing.T, step play.Step) []trace.Scene {
	t.Helper()
	w := watch(step)
	rec, err := w.step.Record()
	check.OK(t, err)
	for _, scene := range rec.Scenes {
		check.OK(t, w.check(scene))
	}
	return rec.Scenes
}

// Play plays a script, and checks that its page is true.
func Play(t *testing.T, step play.Step, text string) trace.Scene {
	t.Helper()
	script, err := scenario.Read(strings.NewReader(text))
	check.OK(t, err)
	w := watch(step)
	rec, err := w.step.Play(script)
	check.OK(t, err)
	check.OK(t, w.check(rec.Scenes[0]))
	return rec.Scenes[0]
}

// Random is Faulty, for scripts in which the last version must show no fault.
func Random(t *testing.T, step play.Step, forms ...string) []trace.Scene {
	t.Helper()
	scenes := Faulty(t, step, forms...)
	for _, scene := range scenes {
		if len(scene.Run.Faults()) > 0 {
			t.Fatalf("the real code is said to be at fault in:\n%s\n%s", scene.Script, scene)
		}
	}
	return scenes
}

// Faulty plays seeded scripts, each on the last version and one other, and checks
// that their pages are true. Each form is a kind of line to use beside add, run
// and stall, with NAME and TIME for what varies, as in "in NAME: cancel NAME".
func Faulty(t *testing.T, step play.Step, forms ...string) []trace.Scene {
	t.Helper()
	forms = append(forms, "add NAME TIME", "add NAME every TIME", "add NAME 0ms", "run TIME", "run TIME", "stall TIME",
		"in NAME: stall TIME", "in NAME run 1: add NAME TIME")
	var scenes []trace.Scene
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 0))
		last := len(step.Versions) - 1
		text := fmt.Sprintf("use %s %s\n", step.Versions[rng.IntN(max(last, 1))].Key, step.Versions[last].Key)
		text += "add A TIME\nadd B TIME\nadd C every TIME\n"
		for range 8 {
			text += forms[rng.IntN(len(forms))] + "\n"
		}
		text += "run 30ms\n"
		for strings.Contains(text, "NAME") || strings.Contains(text, "TIME") {
			text = strings.Replace(text, "NAME", string(rune('A'+rng.IntN(3))), 1)
			text = strings.Replace(text, "TIME", fmt.Sprint(5+5*rng.IntN(4), "ms"), 1)
		}
		scenes = append(scenes, Play(t, step, text))
	}
	return scenes
}

// Moves are the forms of line, for Random, that cancel, refresh and reset.
var Moves = []string{
	"cancel NAME", "refresh NAME", "reset NAME TIME", "reset NAME TIME from start",
	"in NAME: cancel NAME", "in NAME: refresh NAME", "in NAME run 1: reset NAME TIME", "in NAME run 1: reset NAME TIME from start",
}

// Real returns the step with its last version alone.
func Real(step play.Step) play.Step {
	step.Versions = step.Versions[len(step.Versions)-1:]
	return step
}

// Changes returns each moment's event, and the boxes that it changed.
func Changes(run *trace.Run) []string {
	var lines []string
	before := run.Start
	for _, m := range run.Moments {
		line := m.Event() + ":"
		for i, box := range m.Boxes {
			if !box.Same(before[i]) {
				line += " " + box.String()
			}
		}
		lines = append(lines, line)
		before = m.Boxes
	}
	return lines
}
