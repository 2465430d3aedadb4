package main

import (
	"testing"

	"example.com/timerlab/.kit/playtest"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestDescriptorsRunOut(t *testing.T) {
	check.Prints(t, oneEach, "After ~ timers: timerfd_create: too many open files")
}

func TestTheAlarmMustFollowTheFront(t *testing.T) {
	scenes := playtest.Scenes(t, step)
	check.Equal(t, "every add sets the alarm", []string{"B@50ms", "A@50ms", "C@50ms"}, scenes[0].Broken.Callbacks())
	check.Equal(t, "only the earliest does", []string{"B@10ms", "A@30ms", "C@50ms"}, scenes[0].Run.Callbacks())
	check.Equal(t, "a late wake-up", []string{"R@25ms", "A@25ms"}, scenes[1].Run.Callbacks())
}

func TestOneTimerfdServesThemAllInOrder(t *testing.T) {
	check.Prints(t, onKernel, "~ B, due at 10ms", "~ A, due at 30ms", "~ D, due at 30ms", "~ C, due at 50ms")
}

func TestAnyScenarioGivesATruePage(t *testing.T) {
	playtest.Random(t, step, "cancel NAME")
	playtest.Faulty(t, step, "cancel NAME", "in NAME: cancel NAME") // step 06 mends these
}
